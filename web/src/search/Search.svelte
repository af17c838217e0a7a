<!-- @component The search of every conversation. Its address has the words and the filters. -->
<script lang="ts">
	import SearchIcon from '@lucide/svelte/icons/search';
	import { Query } from '../api/query.svelte';
	import { agents } from '../api/shared';
	import { filters } from '../frame/filters';
	import TopBar from '../frame/TopBar.svelte';
	import { startOf } from '../lang/days';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Page from '../settings/Page.svelte';
	import { projectsQuery } from '../settings/queries';
	import Section from '../settings/Section.svelte';
	import { nameOf } from '../sidebar/agents';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Filter from '../ui/Filter.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import SearchBox from '../ui/SearchBox.svelte';
	import { find, keyOf, type Question } from './hits';
	import { searchPath } from './path';
	import Result from './Result.svelte';

	const step = 20;
	const most = 200;
	const by = filters<'q' | 'project' | 'agent' | 'role' | 'from' | 'to'>();
	const projects = projectsQuery();

	const question: Question = $derived({
		q: by.q.trim(),
		project_id: by.project,
		agent: by.agent,
		role: (by.role || undefined) as Question['role'],
		after: startOf(by.from),
		before: startOf(by.to, 1),
	});
	const narrowed = $derived(by.project || by.agent || by.role || by.from || by.to);
	let limit = $derived((void question, step));

	// All that is on show is asked for again, so that what is deleted meanwhile leaves it.
	const found = new Query(async () => (question.q ? find({ ...question, limit }) : null), 'sessions', 'work');

	nameTab(() => (question.q ? t('Search: {words}', { words: question.q }) : t('Search')));
</script>

<TopBar><h1 class="unseen">{t('Search')}</h1></TopBar>
<div class="content">
	<Page title={t('Search')} help={t('Find what was said in any chat, archived ones too.')}>
		<search>
			<SearchBox label={t('Words or a question')} bind:words={by.q} {@attach (box) => box.focus()} />
			<Filter
				label={t('Said by')}
				any={t('Said by anyone')}
				options={[
					['user', t('Said by you')],
					['assistant', t('Said by the agent')],
				]}
				bind:value={by.role}
			/>
			<Filter
				label={t('Agent')}
				any={t('All agents')}
				options={(agents.value ?? []).map((agent) => [agent.id, nameOf(agent)])}
				bind:value={by.agent}
			/>
			<Filter
				label={t('Project')}
				any={t('All projects')}
				options={(projects.value ?? []).map(({ id, name }) => [id, name])}
				bind:value={by.project}
			/>
			<span class="days soft">
				<input
					type="date"
					aria-label={t('From this day')}
					title={t('From this day')}
					max="9999-12-30"
					bind:value={by.from}
				/>
				–
				<input
					type="date"
					aria-label={t('Through this day')}
					title={t('Through this day')}
					max="9999-12-30"
					bind:value={by.to}
				/>
			</span>
		</search>
		<div class="results">
			<Loaded query={found}>
				{#snippet children(page)}
					{#if !page}
						<Empty
							icon={SearchIcon}
							title={t('Type some words, or ask a question')}
							help={t('Put words in double quotes to find exactly those, in that order.')}
						/>
					{:else if page.items.length === 0}
						<Empty
							title={t('No message matches')}
							help={t('Try other words. What is in the trash, or not searchable, is left out.')}
						>
							{#snippet action()}
								{#if narrowed}<Button small href={searchPath(by.q)}>{t('Clear the filters')}</Button>{/if}
							{/snippet}
						</Empty>
					{:else}
						<Section>
							{#each page.items as hit (keyOf(hit))}<Result {hit} />{/each}
						</Section>
						{#if page.next && limit < most}
							<span>
								<Button small busy={found.loading} onclick={() => (limit = Math.min(most, limit * 2))}>
									{t('Show more')}
								</Button>
							</span>
						{:else if page.next}
							<span class="soft">
								{t('These are the best {count}. More words or a filter find the rest.', { count: most })}
							</span>
						{/if}
					{/if}
				{/snippet}
			</Loaded>
		</div>
		<p class="unseen" role="status">
			{found.value ? t('Messages shown: {count}', { count: found.value.items.length }) : ''}
		</p>
	</Page>
</div>

<style>
	.content {
		position: relative;
		flex: 1;
		min-height: 0;
		overflow-y: auto;
		scrollbar-gutter: stable;
	}

	search {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;

		:global([type='search']) {
			width: 100%;
			min-height: 40px;
			font-size: var(--type-lead);
		}
	}

	.days {
		display: flex;
		flex: 1 1 18rem;
		gap: 4px;
		align-items: center;
		min-width: 0;

		input {
			flex: 1;
			width: 0;
		}
	}

	.results {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;

		span {
			justify-self: center;
		}
	}
</style>
