<script lang="ts">
	import Markdown from '../../content/Markdown.svelte';

	let { steps }: { steps: string[] } = $props();
	const text = $derived(steps.map((step, index) => `${index + 1}. ${step.replaceAll('\n', '\n    ')}`).join('\n'));
</script>

<div><Markdown {text} /></div>

<style>
	div {
		min-width: 0;
	}

	div > :global(.markdown) {
		font-size: var(--type-ui);
	}
</style>
