<!-- @component A row of the tree: a link, or without an address a button. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import type { HTMLAttributes } from 'svelte/elements';
	import { route } from '../frame/route.svelte';
	import Light from './Light.svelte';
	import type { Teammate } from './tree';

	interface Props extends HTMLAttributes<HTMLElement> {
		id: string;
		label: string;
		href?: string;
		current?: boolean;
		light?: Teammate['light'];
		/** Whether Tab stops here. The arrow keys reach the other rows. */
		stop?: boolean;
		icon?: Snippet;
		/** They show while the row is pointed at, or has the focus. */
		controls?: Snippet;
	}

	let { id, label, href, current, light = 'idle', stop, icon, controls, children, ...rest }: Props = $props();
	const here = $derived(current ?? route.path === href);
</script>

<div data-id={id} class={['twig', { here }]}>
	<svelte:element
		this={href ? 'a' : 'button'}
		{href}
		data-row
		tabindex={stop ? 0 : -1}
		aria-current={here ? 'page' : undefined}
		{...rest}
	>
		<span class="icon">{@render icon?.()}</span>
		<span class="label truncate">{label}</span>
		{@render children?.()}
		<Light {light} />
	</svelte:element>
	{#if controls}<span class="controls">{@render controls()}</span>{/if}
</div>

<style>
	.twig {
		position: relative;
		display: flex;
		align-items: center;
		border-radius: var(--radius);

		&:hover {
			background: var(--hover);
		}

		&.here {
			background: var(--selected);
		}
	}

	[data-row] {
		display: flex;
		flex: 1;
		gap: 8px;
		align-items: center;
		min-width: 0;
		height: var(--control);
		padding: 0 8px 0 6px;
		border-radius: inherit;
		outline-offset: -2px;
		text-decoration: none;
		user-select: none;

		&:not(.soft) {
			color: inherit;
		}
	}

	.icon {
		display: flex;
		flex: none;
		justify-content: center;
		width: 20px;
	}

	.label {
		flex: 1;
	}

	.controls {
		display: flex;
		padding-right: 2px;
	}

	@media (hover: hover) {
		.twig:not(:hover, :has(:global(:focus-visible)), :has(.controls :global([aria-expanded='true']))) .controls {
			position: absolute;
			right: 0;
			opacity: 0;
		}
	}
</style>
