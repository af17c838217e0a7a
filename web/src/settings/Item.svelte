<!-- @component One thing in a list. It may lead to a page, open something, or unfold its children. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import type { Snippet } from 'svelte';
	import { attempt } from '../ui/toast.svelte';

	interface Props {
		title: string;
		detail?: string;
		/** Takes the detail's place, and is never cut. */
		problem?: string;
		href?: string;
		onopen?: () => unknown;
		lead?: Snippet;
		badges?: Snippet;
		actions?: Snippet;
		children?: Snippet;
	}

	let { title, detail, problem, href, onopen, lead, badges, actions, children }: Props = $props();
	let unfolded = $state(false);
</script>

<div class="whole" role="group" aria-label={title}>
	<div class="item">
		{#if children}<span class={['arrow', { unfolded }]}><ChevronRight size={16} /></span>{/if}
		{@render lead?.()}
		<div class="words">
			<div class="name">
				{#if href}
					<a class="title" {href}>{title}</a>
				{:else if children}
					<button class="title" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>{title}</button>
				{:else if onopen}
					<button class="title" onclick={() => attempt(onopen)}>{title}</button>
				{:else}
					<span class="title">{title}</span>
				{/if}
				{@render badges?.()}
			</div>
			{#if problem}<p class="problem">{problem}</p>{:else if detail && !unfolded}<p class="soft">{detail}</p>{/if}
		</div>
		{#if actions}<div class="actions">{@render actions()}</div>{/if}
		{#if href}<span class="arrow"><ChevronRight size={16} /></span>{/if}
	</div>
	{#if unfolded}{@render children?.()}{/if}
</div>

<style>
	.whole:first-child .item {
		border-start-start-radius: var(--radius-large);
		border-start-end-radius: var(--radius-large);
	}

	.whole:last-child .item:last-child {
		border-end-start-radius: var(--radius-large);
		border-end-end-radius: var(--radius-large);
	}

	.item {
		position: relative;
		display: flex;
		gap: 12px;
		align-items: center;
		min-height: 48px;
		padding: 10px 16px;

		&:has(:is(a, button).title:hover) {
			background: var(--hover);
		}
	}

	.words {
		flex: 1;
		min-width: 0;
		overflow-wrap: anywhere;
	}

	.name {
		display: flex;
		flex-wrap: wrap;
		gap: 0 8px;
		align-items: center;
	}

	.title {
		font-weight: 500;
		color: inherit;
		text-decoration: none;
		overflow-wrap: anywhere;

		/* The whole row is its target. */
		&:is(a, button)::after {
			position: absolute;
			inset: 0;
			content: '';
		}
	}

	p {
		font-size: var(--type-small);

		&.soft {
			display: -webkit-box;
			overflow: hidden;
			-webkit-box-orient: vertical;
			-webkit-line-clamp: 2;
			line-clamp: 2;
		}
	}

	.problem {
		color: var(--bad);
	}

	.actions {
		position: relative;
		display: flex;
		gap: 4px;
		align-items: center;
	}

	.arrow {
		display: flex;
		color: var(--ink-soft);
	}

	.unfolded {
		rotate: 90deg;
		pointer-events: none;
	}
</style>
