<!-- @component While the promise of its onclick is pending it is busy, and if that fails it says why. -->
<script lang="ts">
	import type { HTMLButtonAttributes } from 'svelte/elements';
	import Spinner from './Spinner.svelte';
	import { attempt } from './toast.svelte';
	import type { Icon } from './types';

	interface Props extends HTMLButtonAttributes {
		kind?: 'normal' | 'primary' | 'quiet' | 'danger';
		small?: boolean;
		icon?: Icon;
		busy?: boolean;
		/** Makes it a link. */
		href?: string;
		download?: string;
		target?: '_blank';
	}

	let { kind = 'normal', small, icon: Glyph, busy, href, onclick, children, ...rest }: Props = $props();
	let pending = $state(false);

	async function click(event: MouseEvent) {
		if (pending || busy) return event.preventDefault();
		await attempt(async () => {
			const outcome: unknown = onclick?.(event as Parameters<typeof onclick>[0]);
			pending = outcome instanceof Promise;
			await outcome;
		});
		pending = false;
	}
</script>

<svelte:element
	this={href ? 'a' : 'button'}
	type={href ? undefined : 'button'}
	{href}
	{...rest}
	class={['button', kind, { small, square: !children }]}
	aria-busy={pending || busy || undefined}
	onclick={click}
>
	{#if pending || busy}<Spinner />{:else if Glyph}<Glyph size={16} />{/if}
	{@render children?.()}
</svelte:element>

<style>
	.button {
		--height: var(--control);
		display: inline-flex;
		flex: none;
		gap: 6px;
		align-items: center;
		justify-content: center;
		max-width: 100%;
		height: var(--height);
		padding: 0 12px;
		border: 1px solid transparent;
		border-radius: var(--radius);
		font-weight: 500;
		color: var(--ink);
		text-decoration: none;
		white-space: nowrap;
		transition: background var(--quick);

		&:disabled {
			opacity: 0.45;
			pointer-events: none;
		}
	}

	.small {
		--height: var(--control-small);
		padding: 0 8px;
		font-size: var(--type-small);
	}

	.square {
		width: var(--height);
		padding: 0;
	}

	.normal {
		border-color: var(--line-strong);
	}

	.quiet {
		color: var(--ink-soft);
	}

	:is(.normal, .quiet):is(:hover, [aria-expanded='true'], [aria-pressed='true']) {
		color: var(--ink);
		background: var(--selected);
	}

	.primary,
	.danger {
		--fill: var(--accent);
		color: var(--on-accent);
		background: var(--fill);

		&:hover {
			background: color-mix(in srgb, var(--fill) 88%, var(--ink));
		}
	}

	.danger {
		--fill: var(--bad);
	}
</style>
