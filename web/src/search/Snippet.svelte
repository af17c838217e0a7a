<script lang="ts">
	import { fromMatch, piecesOf, type Hit } from './hits';

	let { hit, narrow }: { hit: Hit; narrow?: boolean } = $props();

	const pieces = $derived(narrow ? fromMatch(piecesOf(hit)) : piecesOf(hit));
</script>

{#each pieces as { text, matches }, index (index)}{#if matches}<mark>{text}</mark>{:else}{text}{/if}{/each}

<style>
	mark {
		border-radius: 3px;
		font-weight: 550;
		color: var(--ink);
		background: color-mix(in srgb, var(--accent) 18%, transparent);
	}
</style>
