<script lang="ts">
	import { caps } from './keys';

	let { keys }: { keys: string } = $props();
</script>

<span>
	{#each caps(keys) as cap (cap)}<kbd>{cap}</kbd>{/each}
</span>

<style>
	span {
		display: inline-flex;
		flex: none;
		gap: 4px;
	}

	kbd {
		min-width: 20px;
		padding: 0 4px;
		border: 1px solid var(--line);
		border-radius: var(--radius-small);
		font: var(--type-caption) / 18px var(--font);
		color: var(--ink-soft);
		text-align: center;
	}
</style>
