<!-- @component Text exactly as it is, in a box that scrolls. -->
<script lang="ts">
	let { text }: { text: string } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<pre tabindex="0">{text}</pre>

<style>
	pre {
		max-height: 20rem;
		padding: 12px 16px;
		overflow-y: auto;
		line-height: 1.6;
		white-space: pre-wrap;
		overflow-wrap: anywhere;
	}
</style>
