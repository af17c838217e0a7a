<script lang="ts">
	import { blobUrl } from '../api/client';
	import FileChip from '../composer/FileChip.svelte';
	import { nameOf } from '../content/address';
	import { t } from '../lang/lang.svelte';
	import { panel } from '../panel/panel.svelte';
	import type { Attached } from './attached';

	let { images = [], files = [] }: Attached = $props();
</script>

{#if images.length + files.length > 0}
	<div>
		{#each images as { hash, original }, index (index)}
			<a href={blobUrl(original ?? hash)} target="_blank">
				<img src={blobUrl(hash)} alt={t('Attached image')} loading="lazy" />
			</a>
		{/each}
		{#each files as { path, size }, index (index)}
			<button onclick={() => panel.showFile(path)}><FileChip name={nameOf(path)} {size} /></button>
		{/each}
	</div>
{/if}

<style>
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: end;
		justify-content: inherit;
		max-width: 100%;
	}

	a,
	button {
		max-width: 100%;
		border-radius: var(--radius-large);
	}

	img {
		display: block;
		min-width: 64px;
		max-width: min(16rem, 100%);
		height: 128px;
		border: 1px solid var(--line);
		border-radius: inherit;
		object-fit: cover;
	}
</style>
