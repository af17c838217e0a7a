<!-- @component A field of a form that is a choice from a list. A value that the list lacks stays a choice. -->
<script lang="ts" generics="Value extends string">
	import Labelled from '../settings/fields/Labelled.svelte';

	interface Props {
		label: string;
		help?: string;
		/** The words for each value. */
		options: [Value, string][];
		value: Value;
	}

	let { label, help, options, value = $bindable() }: Props = $props();
</script>

<Labelled {label} {help}>
	{#snippet children(control)}
		<select {...control} bind:value>
			{#each new Map([...options, [value, new Map(options).get(value) ?? value]]) as [each, words] (each)}
				<option value={each}>{words}</option>
			{/each}
		</select>
	{/snippet}
</Labelled>
