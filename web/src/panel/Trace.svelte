<!-- @component A run as a waterfall. A request in it leads to the inspector. -->
<script lang="ts">
	import { api, body, byId, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { duration, exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Figures from './Figures.svelte';
	import { panel } from './panel.svelte';

	let { run, revision }: { run: string; revision: number } = $props();

	const trace = new Query(() => (void revision, body(api.GET('/api/runs/{id}/trace', byId(run)))));
	let most = $state(200);

	const kinds = $derived({
		request: t('Model'),
		call: t('Tool'),
		wait: t('Waiting for you'),
		queue: t('In the queue'),
	});
	/** A run that starts at once is in the queue for no time worth a line. */
	const notable = (span: Api<'Span'>) => span.kind !== 'queue' || span.took_ms >= 50;
</script>

<Loaded query={trace}>
	{#snippet children({ spans: every, omitted, ...total })}
		{const spans = $derived(every.filter(notable))}
		{const share = (ms: number) => `${(100 * ms) / (total.took_ms || 1)}%`}
		<Figures {...total} />
		<ol aria-label={t('Trace')}>
			{#each spans.slice(0, most) as span, i (i)}
				<li class={[span.kind, { failed: span.failed }]}>
					{#snippet cells()}
						<span class="truncate" title={span.name}>
							{#if span.failed}<span class="failure">{t('Failed')}</span>{/if}
							{#if span.kind === 'wait' || span.kind === 'queue'}{kinds[span.kind]}{:else}{span.name}{/if}
						</span>
						<span class="track">
							<span class="bar" style:left={share(span.start_ms)} style:width={share(span.took_ms)}></span>
						</span>
						<span class="took soft">{duration(span.took_ms)}</span>
					{/snippet}
					{#if span.request_id}
						<button
							class="span"
							title={t('Inspect this request')}
							onclick={() => panel.showRequests(run, span.request_id)}
						>
							{@render cells()}
						</button>
					{:else}
						<div class="span">{@render cells()}</div>
					{/if}
				</li>
			{:else}
				<li class="soft none">{t('No step of this turn has finished.')}</li>
			{/each}
		</ol>
		{#if spans.length > most}
			<Button kind="quiet" onclick={() => (most += 500)}>{t('Show more')}</Button>
		{:else if omitted}
			<p class="soft none">{t('Later steps left out: {n}', { n: exact(omitted) })}</p>
		{/if}
		<p class="legend soft">
			{#each Object.entries(kinds).filter(([kind]) => spans.some((span) => span.kind === kind)) as [kind, name] (kind)}
				<span class={kind}>{name}</span>
			{/each}
		</p>
	{/snippet}
</Loaded>

<style>
	ol {
		padding: 0;
		list-style: none;
	}

	.span {
		display: grid;
		grid-template-columns: minmax(0, 2fr) 3fr 3.75rem;
		gap: 12px;
		align-items: center;
		width: 100%;
		height: var(--control-small);
		padding: 0 8px;
		border-radius: var(--radius-small);
		font-size: var(--type-small);
	}

	button:hover {
		background: var(--hover);
	}

	.track {
		position: relative;
		height: 8px;
		border-radius: 2px;
		background: var(--hover);
	}

	.bar {
		position: absolute;
		min-width: 3px;
		height: 100%;
		border-radius: inherit;
		background: var(--hue);
	}

	.took {
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
		text-align: end;
		white-space: nowrap;
	}

	.request {
		--hue: var(--chart-1);
	}

	.call {
		--hue: var(--chart-2);
	}

	.wait {
		--hue: var(--chart-3);
	}

	.queue {
		--hue: var(--chart-5);
	}

	.failed {
		--hue: var(--bad);
	}

	.failure {
		color: var(--bad);
	}

	.none {
		padding: 0 8px;
		font-size: var(--type-small);
	}

	.legend {
		display: flex;
		flex-wrap: wrap;
		gap: 4px 16px;
		padding: 0 8px;
		font-size: var(--type-caption);

		span::before {
			content: '';
			display: inline-block;
			width: 8px;
			height: 8px;
			margin-right: 6px;
			border-radius: 2px;
			background: var(--hue);
		}
	}
</style>
