<!-- @component Chooses one of the session's runs, and shows its trace or its requests. -->
<script lang="ts">
	import Activity from '@lucide/svelte/icons/activity';
	import ChevronLeft from '@lucide/svelte/icons/chevron-left';
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { panel } from './panel.svelte';
	import Requests from './Requests.svelte';
	import Trace from './Trace.svelte';

	let { session, revision, tab }: { session: string; revision: number; tab: 'trace' | 'requests' } = $props();

	const recent = new Query(async () => {
		const params = { path: { id: session }, query: { limit: 20 } };
		const { items, next } = await body(api.GET('/api/sessions/{id}/transcript', { params }));
		const turns = items.map(({ number, input }) => ({ number, words: input.text?.slice(0, 80) }));
		return { turns, from: Number(next) };
	}, 'sessions');

	const numbers = $derived(recent.value?.turns.map(({ number }) => number) ?? []);
	const latest = $derived(numbers.at(-1) ?? 0);
	/** Deleted turns leave gaps in the numbers. Those before the recent ones are taken to be there. */
	const exists = (number: number) => numbers.includes(number) || (number > 0 && number < (recent.value?.from ?? 0));

	// A run's id is its session's and its number.
	const chosen = $derived(Number(panel.chosen.run?.split('-')[1]));
	const number = $derived(exists(chosen) ? chosen : latest);
	const previous = $derived(exists(number - 1) ? number - 1 : numbers.findLast((each) => each < number));
	const next = $derived(exists(number + 1) ? number + 1 : numbers.find((each) => each > number));
	const run = $derived(`${session}-${number}`);
	const choose = (to: number) =>
		panel.choose({ run: to === latest ? undefined : `${session}-${to}`, request: undefined });
</script>

<div class="runs">
	<Loaded query={recent}>
		{#snippet children({ turns })}
			{#if turns.length === 0}
				<Empty
					icon={Activity}
					title={t('Nothing has run yet')}
					help={t('Send a message to see what the model is sent, and where the time goes.')}
				/>
			{:else}
				<div class="chooser">
					<select aria-label={t('Turn')} bind:value={() => number, choose}>
						{#if !turns.some((turn) => turn.number === number)}<option value={number}>
								{t('Turn {n}', { n: number })}
							</option>{/if}
						{#each turns as turn (turn.number)}
							<option value={turn.number}>
								{[t('Turn {n}', { n: turn.number }), turn.words].filter(Boolean).join(' · ')}
							</option>
						{/each}
					</select>
					<IconButton
						icon={ChevronLeft}
						label={t('Previous turn')}
						disabled={!previous}
						onclick={() => previous && choose(previous)}
					/>
					<IconButton
						icon={ChevronRight}
						label={t('Next turn')}
						disabled={!next}
						onclick={() => next && choose(next)}
					/>
				</div>
				{#key run}
					{#if tab === 'trace'}<Trace {run} {revision} />{:else}<Requests {run} {revision} />{/if}
				{/key}
			{/if}
		{/snippet}
	</Loaded>
</div>

<style>
	.runs {
		position: relative;
		display: flex;
		flex: 1;
		flex-direction: column;
		gap: 16px;
		min-height: 0;
		padding: 0 12px 24px;
		overflow-y: auto;
	}

	.chooser {
		display: flex;
	}

	select {
		flex: 1;
		margin-right: 8px;
	}
</style>
