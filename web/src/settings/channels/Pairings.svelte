<!-- @component The people and groups that ask to be let in to some accounts. -->
<script lang="ts">
	import { all, api } from '../../api/client';
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Section from '../Section.svelte';
	import type { Account } from './accounts';
	import Pairing from './Pairing.svelte';

	let { accounts }: { accounts: Account[] } = $props();
	const pairings = polled(new Query(() => all((query) => api.GET('/api/pairings', { params: { query } }))));
	const shown = $derived(pairings.value?.filter(({ account }) => accounts.some(({ id }) => id === account)) ?? []);
</script>

{#if shown.length > 0}
	<Section
		title={t('Asking to be let in')}
		help={t('A person gets the code from the bot. Go by that, since anybody can take any name.')}
	>
		{#each shown as pairing (pairing.code)}
			<Pairing {pairing} onchange={pairings.refresh} />
		{/each}
	</Section>
{/if}
