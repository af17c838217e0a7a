<script lang="ts">
	import type { Snippet } from 'svelte';
	import type { Tone } from './types';

	let { tone = 'plain', children }: { tone?: Tone; children: Snippet } = $props();
</script>

<span data-tone={tone}>{@render children()}</span>

<style>
	span {
		display: inline-block;
		flex: none;
		padding: 0 8px;
		border-radius: var(--radius-round);
		font-size: var(--type-caption);
		font-weight: 500;
		line-height: 20px;
		color: var(--tone);
		background: var(--tone-soft);
		white-space: nowrap;
	}
</style>
