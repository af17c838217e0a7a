<!-- @component Takes files that are dropped anywhere on the page. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';

	let { onfiles }: { onfiles: (files: File[]) => unknown } = $props();
	let over = $state(false);

	const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

	function ondragover(event: DragEvent) {
		if ((over = hasFiles(event))) event.preventDefault();
	}

	function ondrop(event: DragEvent) {
		over = false;
		if (!hasFiles(event)) return;
		event.preventDefault();
		onfiles([...(event.dataTransfer?.files ?? [])]);
	}
</script>

<svelte:window {ondragover} {ondrop} ondragleave={({ relatedTarget }) => (over &&= !!relatedTarget)} />

{#if over}<div>{t('Drop to attach')}</div>{/if}

<style>
	div {
		position: absolute;
		z-index: 1;
		inset: -1px;
		display: grid;
		place-items: center;
		border: 1.5px dashed var(--accent);
		border-radius: inherit;
		font-weight: 500;
		color: var(--accent);
		background: color-mix(in srgb, var(--accent) 6%, var(--surface-raised));
		pointer-events: none;
	}
</style>
