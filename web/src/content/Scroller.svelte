<!-- @component Content that scrolls inside itself, also by keyboard, and so never widens the page. -->
<script lang="ts">
	import type { Snippet } from 'svelte';

	let { label, children }: { label: string; children: Snippet } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div role="group" aria-label={label} tabindex="0">{@render children()}</div>

<style>
	div {
		position: relative;
		flex: auto;
		min-width: 0;
		max-width: 100%;
		min-height: 0;
		overflow: auto;
		border-radius: inherit;
		outline-offset: -2px;
	}
</style>
