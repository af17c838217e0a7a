<!-- @component The messages that have not surely arrived, of one account or of all. -->
<script lang="ts">
	import { api, byId } from '../../api/client';
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { chatPath } from '../../frame/route.svelte';
	import { dateTime } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import Section from '../Section.svelte';
	import { listDeliveries, whyUndelivered } from './deliveries';
	import Matter from './Matter.svelte';

	let { account, onchange }: { account?: string; onchange: () => unknown } = $props();
	const deliveries = polled(new Query(() => listDeliveries({ account })));
	const states = $derived({
		pending: { label: t('Still to send'), tone: 'plain' },
		held: { label: t('Held'), tone: 'warn' },
		failed: { label: t('Not delivered'), tone: 'bad' },
		unconfirmed: { label: t('May have arrived'), tone: 'warn' },
	} as const);

	const settle = (call: Promise<unknown>) => call.finally(() => Promise.all([deliveries.refresh(), onchange()]));
</script>

{#if deliveries.value?.length}
	<Section title={t('Undelivered messages')} help={t('Discarding one leaves its chat in Keel as it is.')}>
		{#each deliveries.value as delivery (delivery.id)}
			{const { id, text, state, at, session_id } = $derived(delivery)}
			<Matter title={text} reason={whyUndelivered(delivery)} detail="{delivery.account} · {dateTime(at)}">
				{#snippet badge()}<Badge tone={states[state].tone}>{states[state].label}</Badge>{/snippet}
				{#if state !== 'pending'}
					<Button small onclick={() => settle(api.POST('/api/deliveries/{id}/retry', byId(id)))}>{t('Retry')}</Button>
				{/if}
				{#if session_id}<Button small kind="quiet" href={chatPath(session_id)}>{t('Open the chat')}</Button>{/if}
				<Button small kind="quiet" onclick={() => settle(api.DELETE('/api/deliveries/{id}', byId(id)))}>
					{t('Discard')}
				</Button>
			</Matter>
		{/each}
	</Section>
{/if}
