<!-- @component Words to look for. They count once typing pauses, since each change is a search and a new address. -->
<script lang="ts">
	import type { HTMLInputAttributes } from 'svelte/elements';
	import { whenPaused } from './paused.svelte';

	let { label, words = $bindable(), ...rest }: HTMLInputAttributes & { label: string; words: string } = $props();

	let typed = $derived(words);

	whenPaused(
		() => typed,
		(text) => text === words || (words = text),
	);
</script>

<input type="search" maxlength="200" aria-label={label} placeholder={label} bind:value={typed} {...rest} />
