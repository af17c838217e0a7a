<!-- @component A message that has not surely arrived. -->
<script lang="ts">
	import { api, byId } from '../../api/client';
	import { chatPath } from '../../frame/route.svelte';
	import { dateTime } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import { whyUndelivered, type Delivery } from './deliveries';
	import Matter from './Matter.svelte';

	let { delivery, onchange }: { delivery: Delivery; onchange: () => unknown } = $props();
	const { id, text, state, at, session_id } = $derived(delivery);
	const states = $derived({
		pending: { label: t('Still to send'), tone: 'plain' },
		held: { label: t('Held'), tone: 'warn' },
		failed: { label: t('Not delivered'), tone: 'bad' },
		unconfirmed: { label: t('May have arrived'), tone: 'warn' },
	} as const);

	const settle = (call: Promise<unknown>) => call.finally(onchange);
</script>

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
