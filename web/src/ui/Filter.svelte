<!-- @component Narrows a list to one of some values. One that is not among them, from an old link, stays a choice. -->
<script lang="ts">
	interface Props {
		label: string;
		/** The words for making no choice. */
		any: string;
		options: [string, string][];
		value: string;
	}

	let { label, any, options, value = $bindable() }: Props = $props();
	const words = $derived(new Map([['', any], ...options]));
</script>

<select aria-label={label} class={{ soft: !value }} bind:value>
	{#each new Set([...words.keys(), value]) as each (each)}<option value={each}>{words.get(each) ?? each}</option>{/each}
</select>

<style>
	select {
		flex: 1 1 8rem;
		width: 0;
	}
</style>
