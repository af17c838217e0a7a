<!-- @component One line of a list that has the roving attachment. -->
<script lang="ts">
	import type { HTMLButtonAttributes } from 'svelte/elements';

	let { level = 1, children, ...rest }: { level?: number } & HTMLButtonAttributes = $props();
</script>

<button type="button" tabindex="-1" data-row style:--level={level} {...rest}>{@render children?.()}</button>

<style>
	button {
		display: flex;
		gap: 8px;
		align-items: center;
		width: 100%;
		min-height: var(--control-small);
		padding: 4px 8px 4px calc(var(--level) * 16px - 8px);
		border-radius: var(--radius-small);
		outline-offset: -2px;
		font-size: var(--type-small);
		line-height: 20px;

		&:hover {
			background: var(--hover);
		}

		&:is([aria-selected='true'], [aria-current='true']) {
			background: var(--selected);
		}

		:global(svg) {
			color: var(--ink-soft);
		}
	}
</style>
