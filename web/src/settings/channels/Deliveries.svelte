<!-- @component The messages that have not surely arrived, of one account or of all. -->
<script lang="ts">
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Section from '../Section.svelte';
	import { listDeliveries } from './deliveries';
	import Delivery from './Delivery.svelte';

	let { account, onchange }: { account?: string; onchange: () => unknown } = $props();
	const deliveries = polled(new Query(() => listDeliveries({ account })));
	const refresh = () => Promise.all([deliveries.refresh(), onchange()]);
</script>

{#if deliveries.value?.length}
	<Section title={t('Undelivered messages')} help={t('Discarding one leaves its chat in Keel as it is.')}>
		{#each deliveries.value as delivery (delivery.id)}
			<Delivery {delivery} onchange={refresh} />
		{/each}
	</Section>
{/if}
