<script lang="ts">
	import { blobUrl } from '../api/client';
	import FileChip from '../composer/FileChip.svelte';
	import { nameOf } from '../content/address';
	import { t } from '../lang/lang.svelte';
	import { panel } from '../panel/panel.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Attached } from './attached';

	let { images = [], files = [] }: Attached = $props();

	const load = () => import('../apps/FileActions.svelte');
</script>

{#if images.length + files.length > 0}
	<div>
		{#each images as { hash, original, path, media_type }, index (index)}
			<a href={blobUrl(original ?? hash)} target="_blank">
				<img src={blobUrl(hash)} alt={t('Attached image')} loading="lazy" />
			</a>
			<Lazy {load} {hash} name={nameOf(path ?? '') || media_type.replace('/', '.')} type={media_type} />
		{/each}
		{#each files as { hash, path, size }, index (index)}
			<button onclick={() => panel.showFile(path)}><FileChip name={nameOf(path)} {size} /></button>
			<Lazy {load} {hash} name={nameOf(path)} />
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
