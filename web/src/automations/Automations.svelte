<!-- @component All that is under /automations: the list, one automation, and the plans. -->
<script lang="ts">
	import { route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Detail from './Detail.svelte';
	import List from './List.svelte';

	const path = $derived(route.path);
	const [id, plan] = $derived(path.split('/').slice(2));
	const inPlans = $derived(id === 'plans');

	nameTab(() => (inPlans ? t('Plans') : t('Automations')));
</script>

<TopBar>
	<h1 class="unseen">{t('Automations')}</h1>
	<nav aria-label={t('Automations')}>
		<a href="/automations" aria-current={!inPlans && 'page'}>{t('Automations')}</a>
		<a href="/automations/plans" aria-current={inPlans && 'page'}>{t('Plans')}</a>
	</nav>
</TopBar>
{#key path}
	<div class="content">
		{#if !id}
			<List />
		{:else if !inPlans}
			<Detail {id} />
		{:else}
			<div class="plans">
				{#if plan}<Lazy load={() => import('../plans/Plan.svelte')} id={plan} />{:else}<Lazy
						load={() => import('../plans/Board.svelte')}
					/>{/if}
			</div>
		{/if}
	</div>
{/key}

<style>
	nav {
		display: flex;
		gap: 2px;
	}

	a {
		display: flex;
		align-items: center;
		height: var(--control);
		padding: 0 10px;
		border-radius: var(--radius);
		font-weight: 500;
		color: var(--ink-soft);
		text-decoration: none;

		&:hover {
			background: var(--hover);
		}

		&[aria-current='page'] {
			color: var(--ink);
			background: var(--selected);
		}
	}

	.content {
		position: relative;
		flex: 1;
		min-height: 0;
		overflow-y: auto;
		scrollbar-gutter: stable;
	}

	.plans {
		max-width: 80rem;
		margin: 0 auto;
		padding: 8px min(24px, 4vw) 64px;
	}
</style>
