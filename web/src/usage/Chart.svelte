<!-- @component Stacked bars, one for each day. The legend reads out the day that is pointed at, or else the period. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { dayName, type Row } from './days';

	interface Props {
		title: string;
		days: (Row & { day: string })[];
		/** From the bottom up. */
		series: { label: string; of: (row: Row) => number }[];
		format: (value: number) => string;
	}

	let { title, days, series, format }: Props = $props();
	let pointed = $state<Props['days'][number]>();

	const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

	const ticks = $derived.by(() => {
		const most = Math.max(...days.map((day) => sum(series.map(({ of }) => of(day))))) || 1;
		const power = 10 ** Math.floor(Math.log10(most / 4));
		const step = power * ([1, 2, 5].find((factor) => power * factor * 4 >= most) ?? 10);
		return Array.from({ length: Math.ceil(most / step) + 1 }, (_, n) => n * step);
	});
	const height = (value: number) => `${(100 * value) / (ticks.at(-1) ?? 1)}%`;

	let width = $state(0);
	const labelEvery = $derived(Math.ceil(days.length / Math.max(2, Math.floor(width / 72))));
</script>

<figure>
	<figcaption>
		<h4>{title} <span class="soft">{pointed && dayName(pointed.day)}</span></h4>
		<div class="keys">
			{#each series as { label, of }, index (label)}
				<span class="key">
					<i data-series={index}></i><span class="soft">{label}</span>
					{format(sum((pointed ? [pointed] : days).map(of)))}
				</span>
			{/each}
		</div>
	</figcaption>
	<div
		class="plot"
		role="img"
		aria-label={t('{title} by day. The table has the figures.', { title })}
		bind:clientWidth={width}
		onpointerleave={(event) => event.pointerType === 'mouse' && (pointed = undefined)}
	>
		{#each ticks as tick (tick)}
			<div class="tick" style:bottom={height(tick)}><span class="soft">{format(tick)}</span></div>
		{/each}
		{#each days as day, at (day.day)}
			<div class={['day', { pointed: day === pointed }]} role="presentation" onpointerenter={() => (pointed = day)}>
				{#each series as { label, of }, index (label)}<i data-series={index} style:height={height(of(day))}></i>{/each}
				{#if (days.length - 1 - at) % labelEvery === 0}<span class="soft">{dayName(day.day)}</span>{/if}
			</div>
		{/each}
	</div>
</figure>

<style>
	figure {
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
	}

	figcaption,
	.keys {
		display: flex;
		flex-wrap: wrap;
		gap: 4px 16px;
		align-items: baseline;
	}

	h4 {
		flex: 1 0 8rem;
		font-size: var(--type-small);
		font-weight: 500;
	}

	.key {
		display: flex;
		gap: 6px;
		align-items: baseline;

		i {
			width: 8px;
			height: 8px;
			border-radius: 2px;
		}
	}

	[data-series] {
		background: var(--chart-1);
	}

	[data-series='1'] {
		background: var(--chart-2);
	}

	[data-series='2'] {
		background: var(--chart-3);
	}

	.plot {
		position: relative;
		display: flex;
		height: 160px;
		margin: 20px 16px 28px 52px;
	}

	.tick {
		position: absolute;
		inset-inline: 0 -16px;
		border-top: 1px solid var(--line);

		span {
			position: absolute;
			right: calc(100% + 8px);
			translate: 0 -50%;
			white-space: nowrap;
		}
	}

	.day {
		position: relative;
		display: flex;
		flex: 1;
		flex-direction: column-reverse;
		align-items: center;
		min-width: 0;

		i {
			width: min(70%, 40px);
		}

		span {
			position: absolute;
			top: calc(100% + 6px);
			white-space: nowrap;
		}
	}

	.pointed {
		background: var(--hover);
	}
</style>
