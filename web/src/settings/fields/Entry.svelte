<!-- @component A text field of a form. -->
<script lang="ts">
	import type { HTMLInputAttributes } from 'svelte/elements';
	import Labelled from './Labelled.svelte';

	interface Props extends HTMLInputAttributes {
		label: string;
		help?: string;
		value: string;
		/** Makes it a text area. */
		rows?: number;
		example?: string;
	}

	let { label, help, value = $bindable(), rows, example, required = true, ...rest }: Props = $props();
</script>

<Labelled {label} {help}>
	{#snippet children(control)}
		{#if rows}
			<textarea {...control} {rows} {required} placeholder={example} spellcheck="false" bind:value></textarea>
		{:else}
			<input
				{...control}
				{required}
				placeholder={example}
				autocomplete="off"
				autocapitalize="off"
				spellcheck="false"
				{...rest}
				bind:value
			/>
		{/if}
	{/snippet}
</Labelled>
