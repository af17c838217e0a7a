<!-- @component A project's cards, in a column for each status. -->
<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Kanban from '@lucide/svelte/icons/square-kanban';
	import { untrack } from 'svelte';
	import { offer } from '../frame/actions.svelte';
	import { chatPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { Cards } from './board.svelte';
	import Column from './Column.svelte';
	import NewCard from './NewCard.svelte';
	import Offer from './Offer.svelte';
	import type { Branch } from './tree';
	import { columns } from './words';

	let { branch }: { branch: Branch } = $props();
	let adding = $state(false);

	const project = untrack(() => branch.project.id);
	const cards = new Cards(project);
	const add = $derived({ label: t('New card'), icon: Plus, run: () => (adding = true) });

	offer(() => [add]);
</script>

{#if !branch.project.problem}<Offer {project} />{/if}
<Loaded query={cards.query}>
	{#snippet children(all)}
		{#if all.length === 0}
			<Empty
				icon={Kanban}
				title={t('No cards yet')}
				help={t('Tell the leader what you want done. It makes cards, and gives them to workers.')}
			>
				{#snippet action()}
					<Button kind="primary" href={chatPath(branch.leader.session_id)}>{t('Talk to the leader')}</Button>
					<Button icon={add.icon} onclick={add.run}>{add.label}</Button>
				{/snippet}
			</Empty>
		{:else}
			<div class="board">
				<div class="columns">
					{#each columns() as { value, label } (value)}
						<Column status={value} {label} {cards} workers={branch.workers}>
							{#if value === 'active'}<IconButton small icon={add.icon} label={add.label} onclick={add.run} />{/if}
						</Column>
					{/each}
				</div>
			</div>
		{/if}
	{/snippet}
</Loaded>
{#if adding}<NewCard {project} onclose={() => (adding = false)} />{/if}

<style>
	.board {
		display: grid;
		flex: 1;
		container-type: inline-size;
	}

	.columns {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		align-content: start;

		@container (width > 38rem) {
			grid-template-columns: repeat(3, minmax(0, 1fr));
			align-content: stretch;
		}
	}
</style>
