<script lang="ts">
	import CircleAlert from '@lucide/svelte/icons/circle-alert';
	import CircleCheck from '@lucide/svelte/icons/circle-check';
	import Info from '@lucide/svelte/icons/info';
	import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
	import type { Snippet } from 'svelte';
	import type { Tone } from './types';

	let { tone = 'plain', children, action }: { tone?: Tone; children: Snippet; action?: Snippet } = $props();
	const Glyph = $derived({ plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }[tone]);
</script>

<div class="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
	<span class="icon"><Glyph size={16} /></span>
	<div class="text">{@render children()}</div>
	{#if action}<div class="action">{@render action()}</div>{/if}
</div>

<style>
	.notice {
		display: flex;
		gap: 8px;
		padding: 10px 12px;
		border-radius: var(--radius);
		font-size: var(--type-small);
		line-height: 20px;
		text-align: start;
		background: var(--tone-soft);
	}

	.icon {
		display: flex;
		padding-top: 2px;
		color: var(--tone);
	}

	.text {
		flex: 1;
		min-width: 0;
		white-space: pre-line;
		overflow-wrap: anywhere;
	}

	.action {
		display: flex;
		gap: 4px;
		align-self: start;
		margin: calc((20px - var(--control-small)) / 2) -4px;
	}
</style>
