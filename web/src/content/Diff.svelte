<script lang="ts">
	let { diff }: { diff: string } = $props();
</script>

<pre>{diff}</pre>
