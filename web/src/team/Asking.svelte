<!-- @component What a leader's workers wait to hear from the user, to be answered in the leader's chat. -->
<script lang="ts">
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import WaitCard from '../chat/WaitCard.svelte';
	import { t } from '../lang/lang.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Chip from './Chip.svelte';
	import type { Teammate } from './tree';

	let { workers }: { workers: Teammate[] } = $props();

	const home = new Query(() => body(api.GET('/api/home', { params: { query: { limit: 200 } } })), 'sessions');
	const waits = $derived(
		(home.value?.needs.approvals.items ?? []).flatMap((asking) => {
			const worker = workers.find(({ session_id }) => session_id === asking.session_id);
			return worker ? [{ ...asking, worker }] : [];
		}),
	);
</script>

<!-- One at a time, so that the leader's chat keeps its room. -->
<div class="asking">
	<Loaded query={home}>
		{#each waits.slice(0, 1) as { wait, card, worker } (wait.id)}
			<div role="group" aria-label={t('{name} needs you', { name: worker.name })}>
				<header>
					<Chip {worker} />
					<span class="where soft">{t('asks in its own chat')}</span>
					{#if waits.length > 1}<span class="soft">
							{t('After this one: {count}', { count: waits.length - 1 })}
						</span>{/if}
				</header>
				<WaitCard {wait} {card} />
			</div>
		{/each}
	</Loaded>
</div>

<style>
	.asking {
		flex: none;
		width: min(var(--column) + 16px, 100% - 24px);
		max-height: 45dvh;
		margin: 0 auto;
		padding: 8px 0;
		overflow-y: auto;
	}

	header {
		display: flex;
		gap: 8px;
		align-items: center;
		flex-wrap: wrap;
		margin-bottom: 6px;
		font-size: var(--type-small);
	}

	.where {
		flex: auto;
	}
</style>
