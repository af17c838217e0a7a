<!-- @component What a section says in place of its rows. -->
<script lang="ts">
	let { text }: { text: string } = $props();
</script>

<p class="soft">{text}</p>

<style>
	p {
		padding: 12px 16px;
		font-size: var(--type-small);
	}
</style>
