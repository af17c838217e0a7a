<!-- @component Every plan, in a column for how it stands. -->
<script lang="ts">
	import ListChecks from '@lucide/svelte/icons/list-checks';
	import Plus from '@lucide/svelte/icons/plus';
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Column from './Column.svelte';
	import NewPlan from './NewPlan.svelte';

	const first = new Query(() => body(api.GET('/api/plans', { params: { query: { limit: 1 } } })), 'work');
	const help = $derived(
		t('Long work in steps. You approve it first, and a step is done only when its check passes or you accept it.'),
	);
	let asking = $state(false);
</script>

{#snippet action()}<Button kind="primary" icon={Plus} onclick={() => (asking = true)}>{t('New plan')}</Button>{/snippet}

<div class="board">
	<Loaded query={first}>
		{#snippet children({ items })}
			{#if items.length === 0}
				<Empty icon={ListChecks} title={t('No plans yet')} {help} {action} />
			{:else}
				<header>
					<p class="soft">{help}</p>
					{@render action()}
				</header>
				<div class="columns">
					<Column title={t('Draft')} statuses={['draft']} empty={t('Nothing to approve')} />
					<Column title={t('Running')} statuses={['running', 'queued', 'paused']} empty={t('No plan is under way')} />
					<Column title={t('Needs you')} statuses={['needs_you', 'waiting']} empty={t('No plan waits for you')} />
					<Column
						title={t('Ended')}
						statuses={['completed', 'cancelled', 'discarded']}
						empty={t('No plan has ended')}
					/>
				</div>
			{/if}
		{/snippet}
	</Loaded>
</div>
{#if asking}<NewPlan onclose={() => (asking = false)} />{/if}

<style>
	.board {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 20px;
		container-type: inline-size;
	}

	header {
		display: flex;
		flex-wrap: wrap;
		gap: 12px 24px;
		align-items: center;

		p {
			flex: 1 1 16rem;
		}
	}

	.columns {
		display: grid;
		grid-template-columns: repeat(var(--across, 1), minmax(0, 1fr));
		gap: 12px;

		@container (width > 30rem) {
			--across: 2;
		}

		@container (width > 54rem) {
			--across: 4;
		}
	}
</style>
