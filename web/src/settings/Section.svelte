<!-- @component Rows that belong together. What few people need starts folded, and is not rendered until it is opened. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import type { Snippet } from 'svelte';

	interface Props {
		title?: string;
		help?: string;
		folded?: boolean;
		actions?: Snippet;
		children: Snippet;
	}

	let { title, help, folded, actions, children }: Props = $props();
	let opened = $state(false);
</script>

<section>
	{#if title}
		<header>
			<div>
				<h3>
					{#if folded}
						<button aria-expanded={opened} onclick={() => (opened = !opened)}>{title}<ChevronRight size={16} /></button>
					{:else}
						{title}
					{/if}
				</h3>
				{#if help}<p class="soft">{help}</p>{/if}
			</div>
			{#if opened || !folded}{@render actions?.()}{/if}
		</header>
	{/if}
	{#if opened || !folded}<div class="rows">{@render children()}</div>{/if}
</section>

<style>
	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		container-type: inline-size;
	}

	header {
		display: flex;
		gap: 8px;
		align-items: end;

		div {
			flex: 1;
			min-width: 0;
		}
	}

	p {
		font-size: var(--type-small);
	}

	button {
		display: flex;
		gap: 4px;
		align-items: center;
		min-height: 24px;
		border-radius: var(--radius-small);

		&[aria-expanded='true'] :global(svg) {
			rotate: 90deg;
		}
	}

	.rows {
		border: 1px solid var(--line);
		border-radius: var(--radius-large);

		> :global(* + *) {
			border-top: 1px solid var(--line);
		}
	}
</style>
