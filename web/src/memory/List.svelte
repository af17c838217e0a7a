<script lang="ts">
	import BookOpen from '@lucide/svelte/icons/book-open';
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import Paged from '../automations/Paged.svelte';
	import { filters, pathWith } from '../frame/filters';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Tick from '../settings/fields/Tick.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Filter from '../ui/Filter.svelte';
	import SearchBox from '../ui/SearchBox.svelte';
	import Bulk from './Bulk.svelte';
	import Reflection from './Reflection.svelte';
	import Row from './Row.svelte';
	import { kinds, scopes, states, type Kind, type Memory, type Task } from './words';

	let { projects, ontask }: { projects?: Api<'Project'>[]; ontask: (task: Task) => void } = $props();

	const by = filters<'state' | 'q' | 'kind' | 'scope' | 'pinned'>();
	const census = new Query(() => body(api.GET('/api/memories/census')), 'work');

	const tabs = $derived(Object.entries(states()) as [Memory['state'], string][]);
	const state = $derived(tabs.find(([each]) => each === by.state)?.[0] ?? 'kept');
	const selection = $derived({ state, q: by.q.trim(), kind: by.kind as Kind, scope: by.scope, pinned: !!by.pinned });
	const narrowed = $derived(selection.q || by.kind || by.scope || by.pinned);
</script>

{#snippet row(memory: Memory)}<Row {memory} {projects} {ontask} />{/snippet}

{#snippet above(shown: Memory[])}
	{#if state === 'candidate' && shown.length > 1}<Bulk {shown} />{/if}
{/snippet}

{#snippet empty()}
	{#if narrowed}
		<Empty title={t('No memory matches')} help={t('Try other words, or look under the other tabs.')}>
			{#snippet action()}<Button small href={pathWith({ q: '', kind: '', scope: '', pinned: '' })}>
					{t('Show all')}
				</Button>{/snippet}
		</Empty>
	{:else if state === 'candidate'}
		<Empty
			title={t('Nothing waits for review')}
			help={t('When a chat has rested, Keel looks back on it and proposes what to remember.')}
		/>
	{:else if state === 'superseded'}
		<Empty title={t('Nothing is superseded')} help={t('A memory moves here when a newer one takes its place.')} />
	{:else if state === 'expired'}
		<Empty title={t('Nothing has expired')} help={t('A memory with a last day moves here after it.')} />
	{:else}
		<Empty
			icon={BookOpen}
			title={t('No memories yet')}
			help={t('Add one here, or say in any chat: “Remember that I am vegetarian”.')}
		/>
	{/if}
{/snippet}

<div class="list">
	<Reflection />
	<nav aria-label={t('Memory')}>
		{#each tabs as [each, label] (each)}
			{const count = $derived(census.value?.[each] ?? 0)}
			<a href={pathWith({ state: each === 'kept' ? '' : each })} aria-current={each === state && 'page'}>
				{label}
				{#if count > 0}<span class={{ due: each === 'candidate' }}>{exact(count)}</span>{/if}
			</a>
		{/each}
	</nav>
	<div class="filters">
		<SearchBox label={t('Search the memories')} bind:words={by.q} />
		<Filter label={t('Kind')} any={t('Any kind')} options={Object.entries(kinds())} bind:value={by.kind} />
		<Filter label={t('Given to')} any={t('Any scope')} options={scopes(projects)} bind:value={by.scope} />
		<Tick label={t('Pinned')} bind:checked={() => !!by.pinned, (on) => (by.pinned = on ? 'true' : '')} />
	</div>
	{#key state}
		<Paged
			filter={JSON.stringify(selection)}
			ranked={!!selection.q}
			load={(paging) => api.GET('/api/memories', { params: { query: { ...paging, ...selection } } })}
			{above}
			{row}
			{empty}
		/>
	{/key}
</div>

<style>
	.list {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
	}

	nav,
	.filters {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
	}

	nav {
		gap: 2px;
	}

	a {
		display: flex;
		gap: 6px;
		align-items: center;
		height: var(--control);
		padding: 0 10px;
		border-radius: var(--radius);
		font-weight: 500;
		color: var(--ink-soft);
		text-decoration: none;

		@media (max-width: 420px) {
			gap: 4px;
			padding: 0 6px;
			font-size: var(--type-small);
		}

		&:hover {
			background: var(--hover);
		}

		&[aria-current='page'] {
			color: var(--ink);
			background: var(--selected);
		}
	}

	span {
		font-size: var(--type-caption);
		font-weight: 400;
		color: var(--ink-soft);
	}

	.due {
		padding: 0 6px;
		border-radius: var(--radius-round);
		font-weight: 500;
		color: var(--on-accent);
		background: var(--accent);
	}

	.filters :global([type='search']) {
		flex: 4 1 14rem;
	}
</style>
