<script lang="ts">
	let { text }: { text: string; language?: string; path?: string; line?: number; numbered?: boolean } = $props();
</script>

<pre>{text}</pre>
