<!-- @component A field of a form. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import type { Control } from './Row.svelte';

	let { label, help, children }: { label: string; help?: string; children: Snippet<[Control]> } = $props();
	const id = $props.id();
</script>

<div>
	<label for={id}>{label}</label>
	{@render children({ id, 'aria-describedby': `${id}-help` })}
	<p id="{id}-help" class="soft" hidden={!help}>{help}</p>
</div>

<style>
	div {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 4px;
	}

	label {
		font-weight: 500;
	}

	p {
		font-size: var(--type-small);
	}
</style>
