<!-- @component A mark for each step. The summary beside it says the same in words. -->
<script lang="ts">
	import { markOf, type Plan } from './plans';

	let { plan }: { plan: Plan } = $props();
	const tone = $derived(markOf(plan).tone);
</script>

<div aria-hidden="true" data-tone={tone}>
	{#each plan.terms.steps.keys() as index (index)}
		<span class={{ done: index < plan.done, current: index === plan.done && tone !== 'plain' }}></span>
	{/each}
</div>

<style>
	div {
		display: flex;
		flex: 1;
		gap: 2px;
	}

	span {
		flex: 1;
		height: 4px;
		border-radius: var(--radius-round);
		background: var(--line);
	}

	.done {
		background: var(--good);
	}

	.current {
		background: var(--tone);
	}
</style>
