<script lang="ts">
	import type { Api } from '../api/client';

	let { fields }: { fields: Api<'Field'>[] } = $props();
</script>

<dl>
	{#each fields as { name, value }, index (index)}
		<dt class="soft">{name}</dt>
		<dd>{value}</dd>
	{/each}
</dl>

<style>
	dl {
		display: grid;
		grid-template-columns: fit-content(30%) minmax(0, 1fr);
		gap: 4px 12px;
		font: var(--type-caption) / 18px var(--font-mono);
		overflow-wrap: anywhere;
	}

	dd {
		white-space: pre-wrap;
	}
</style>
