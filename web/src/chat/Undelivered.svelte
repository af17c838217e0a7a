<!-- @component Says when something that shows here has not reached the chat on its platform. -->
<script lang="ts">
	import { polled } from '../api/poll.svelte';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import { listDeliveries, whyUndelivered } from '../settings/channels/deliveries';
	import { settingsPath } from '../settings/place';
	import Button from '../ui/Button.svelte';
	import Notice from '../ui/Notice.svelte';

	let { session }: { session: string } = $props();
	const deliveries = polled(new Query(() => listDeliveries({ session_id: session }), 'sessions'));
	const stuck = $derived(deliveries.value?.filter(({ state }) => state === 'failed' || state === 'held') ?? []);
	const latest = $derived(stuck.at(-1));
</script>

{#if latest}
	<div role="status">
		<Notice tone="warn">
			{t('Not delivered on {account}: {count}.', { account: latest.account, count: stuck.length })}
			{whyUndelivered(latest)}
			{#snippet action()}<Button small href={settingsPath('channels', latest.account)}>
					{t('Show them')}
				</Button>{/snippet}
		</Notice>
	</div>
{/if}

<style>
	div {
		width: min(var(--column), 100% - 32px);
		margin: 0 auto 8px;
	}
</style>
