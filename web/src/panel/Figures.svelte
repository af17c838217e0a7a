<!-- @component What a run or a request took. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { exact, dollars, duration, percent } from '../lang/format';
	import { t } from '../lang/lang.svelte';

	let { usage, cost, took_ms }: { usage: Api<'Usage'>; cost: number; took_ms: number } = $props();

	const { input = 0, output = 0, cache_read = 0 } = $derived(usage);
	const figures = $derived([
		[t('Time taken'), duration(took_ms)],
		[t('Tokens in'), exact(input)],
		[t('Cached'), percent(cache_read / (input || 1))],
		[t('Tokens out'), exact(output)],
		...(cost > 0 ? [[t('Cost'), dollars(cost)]] : []),
	]);
</script>

<dl>
	{#each figures as [name, value] (name)}
		<div>
			<dt class="soft">{name}</dt>
			<dd>{value}</dd>
		</div>
	{/each}
</dl>

<style>
	dl {
		display: flex;
		flex-wrap: wrap;
		gap: 8px 12px;
		padding: 0 8px;
	}

	div {
		flex: auto;
	}

	dt {
		font-size: var(--type-caption);
	}

	dd {
		font-size: var(--type-lead);
		font-weight: 550;
		font-variant-numeric: tabular-nums;
	}
</style>
