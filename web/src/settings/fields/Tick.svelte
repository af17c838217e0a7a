<script lang="ts">
	let { label, checked = $bindable() }: { label: string; checked: boolean } = $props();
</script>

<label><input type="checkbox" bind:checked />{label}</label>

<style>
	label {
		display: flex;
		gap: 8px;
		align-items: center;
	}
</style>
