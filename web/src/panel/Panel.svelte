<script lang="ts">
	let { session }: { session: string } = $props();
</script>

<aside>{session}</aside>
