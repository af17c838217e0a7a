<!-- @component A line that unfolds. What it holds is not drawn, or fetched, until then. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import type { Snippet } from 'svelte';

	interface Props {
		/** How it stands until the reader decides. */
		usually?: boolean;
		line: Snippet;
		children: Snippet;
	}

	let { usually = false, line, children }: Props = $props();
	let decided = $state<boolean>();
	const open = $derived(decided ?? usually);
</script>

<div class="fold">
	<button type="button" aria-expanded={open} onclick={() => (decided = !open)}>
		{@render line()}
		<span class="chevron"><ChevronRight size={14} /></span>
	</button>
	{#if open}{@render children()}{/if}
</div>

<style>
	.fold {
		min-width: 0;
	}

	button {
		display: flex;
		gap: 8px;
		align-items: center;
		max-width: 100%;
		min-height: var(--control-small);
		border-radius: var(--radius-small);
		font-size: var(--type-small);
		color: var(--ink-soft);

		&:hover {
			color: var(--ink);
		}
	}

	.chevron {
		display: flex;
		margin-left: -4px;
		transition: rotate var(--quick);

		[aria-expanded='true'] > & {
			rotate: 90deg;
		}
	}
</style>
