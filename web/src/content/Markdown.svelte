<script lang="ts">
	let {
		text,
	}: { text: string; streaming?: boolean; onfile?: (path: string) => void; fileUrl?: (path: string) => string } =
		$props();
</script>

<div style:white-space="pre-wrap">{text}</div>
