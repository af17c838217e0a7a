<!-- @component Plain text, in which each @#12 leads to that card. -->
<script lang="ts">
	import { hasContext } from 'svelte';
	import { cardPath } from './paths';

	let { text }: { text: string } = $props();

	const inLink = hasContext('link');
	/** Every second one is a card's number. */
	const pieces = $derived(inLink ? [text] : text.split(/(?<!\w)@#([1-9]\d{0,8})(?!\w)/));
</script>

{#each pieces as piece, index (index)}{#if index % 2}<a href={cardPath(piece)}>@#{piece}</a>{:else}{piece}{/if}{/each}
