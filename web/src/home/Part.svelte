<!-- @component One of the four parts of Home. It says how much it leaves out. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { total } from './home.svelte';

	interface Props {
		title: string;
		lists: Record<string, { items: unknown[]; count: number }>;
		onmore?: () => unknown;
		actions?: Snippet;
		/** What stands apart, above the rows. */
		cards?: Snippet;
		children: Snippet;
	}

	let { title, lists, onmore, actions, cards, children }: Props = $props();
	const count = $derived(total(lists));
	const left = $derived(count - Object.values(lists).flatMap(({ items }) => items).length);
</script>

<section aria-label={title}>
	<header>
		<h2>
			{title}{#if count > 0}<span class="soft">{exact(count)}</span>{/if}
		</h2>
		{@render actions?.()}
	</header>
	{@render cards?.()}
	<div class="rows">{@render children()}</div>
	{#if left > 0}
		<footer class="soft">
			{t('{count} more', { count: exact(left) })}
			{#if onmore}<Button small onclick={onmore}>{t('Show more')}</Button>{/if}
		</footer>
	{/if}
</section>

<style>
	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
	}

	header,
	footer {
		display: flex;
		align-items: center;
		min-height: var(--control-small);
	}

	h2 {
		flex: 1;

		span {
			margin-left: 8px;
			font-weight: 400;
		}
	}

	footer {
		gap: 12px;
		justify-content: center;
		font-size: var(--type-small);
	}

	.rows {
		border: 1px solid var(--line);
		border-radius: var(--radius-large);

		&:not(:has(:global(*))) {
			display: none;
		}

		> :global(* + *) {
			border-top: 1px solid var(--line);
		}
	}
</style>
