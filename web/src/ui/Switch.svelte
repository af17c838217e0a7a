<script lang="ts">
	import type { HTMLInputAttributes } from 'svelte/elements';

	let { checked = $bindable(), ...rest }: HTMLInputAttributes = $props();
</script>

<input type="checkbox" role="switch" bind:checked {...rest} />

<style>
	input {
		width: 34px;
		height: 20px;
		padding: 2px;
		border-radius: var(--radius-round);
		background: var(--line-strong);
		appearance: none;
		cursor: pointer;
		transition: background var(--quick);

		&::before {
			display: block;
			width: 16px;
			height: 16px;
			border-radius: var(--radius-round);
			background: var(--page-white);
			content: '';
			transition: translate var(--quick);
		}

		&:checked {
			background: var(--accent);

			&::before {
				background: var(--on-accent);
				translate: 14px;
			}
		}
	}
</style>
