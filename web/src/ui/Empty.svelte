<!-- @component What a view says when it has nothing to show: what this is, and what to do. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import type { Icon } from './types';

	let { icon: Glyph, title, help, action }: { icon?: Icon; title: string; help?: string; action?: Snippet } = $props();
</script>

<div class="empty">
	{#if Glyph}<span class="icon"><Glyph size={20} /></span>{/if}
	<strong>{title}</strong>
	{#if help}<p class="soft">{help}</p>{/if}
	{#if action}<div class="action">{@render action()}</div>{/if}
</div>

<style>
	.empty {
		display: grid;
		gap: 4px;
		justify-items: center;
		max-width: 24rem;
		margin: auto;
		padding: 32px 16px;
		text-align: center;
		overflow-wrap: anywhere;
	}

	.icon {
		display: flex;
		margin-bottom: 8px;
		padding: 10px;
		border-radius: var(--radius-large);
		color: var(--ink-soft);
		background: var(--hover);
	}

	p {
		font-size: var(--type-small);
	}

	.action {
		display: flex;
		gap: 8px;
		margin-top: 12px;
	}
</style>
