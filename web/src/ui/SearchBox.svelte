<!-- @component Words to look for. They count once typing pauses, since each change is a search and a new address. -->
<script lang="ts">
	import type { HTMLInputAttributes } from 'svelte/elements';

	let { label, words = $bindable(), ...rest }: HTMLInputAttributes & { label: string; words: string } = $props();

	const pause = 150;
	let typed = $derived(words);

	$effect(() => {
		if (typed === words) return;
		const timer = setTimeout(() => (words = typed), pause);
		return () => clearTimeout(timer);
	});
</script>

<input type="search" maxlength="200" aria-label={label} placeholder={label} bind:value={typed} {...rest} />
