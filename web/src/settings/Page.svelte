<!-- @component The frame of one page of the settings. -->
<script lang="ts">
	import ChevronLeft from '@lucide/svelte/icons/chevron-left';
	import type { Snippet } from 'svelte';

	interface Props {
		title: string;
		help: string;
		/** The list that this page is one item of. */
		back?: { href: string; label: string };
		actions?: Snippet;
		children: Snippet;
	}

	let { title, help, back, actions, children }: Props = $props();
</script>

<div class="page">
	<header>
		<div>
			{#if back}<a class="soft" href={back.href}><ChevronLeft size={16} />{back.label}</a>{/if}
			<h2>{title}</h2>
			<p class="soft">{help}</p>
		</div>
		{#if actions}<span class="actions">{@render actions()}</span>{/if}
	</header>
	{@render children()}
</div>

<style>
	.page {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 24px;
		max-width: 50rem;
		margin: 0 auto;
		padding: 8px min(24px, 4vw) 64px;
	}

	header {
		display: flex;
		flex-wrap: wrap;
		gap: 12px 24px;
		align-items: end;

		div {
			flex: 1 1 16rem;
			min-width: 0;
		}
	}

	.actions {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;

		> :global(select) {
			max-width: 12rem;
		}
	}

	a {
		display: inline-flex;
		align-items: center;
		min-height: 24px;
		margin: 4px 0 4px -4px;
		font-size: var(--type-small);
		text-decoration: none;

		&:hover {
			color: var(--ink);
		}
	}

	h2 {
		margin-bottom: 4px;
		font-size: var(--type-title);
	}
</style>
