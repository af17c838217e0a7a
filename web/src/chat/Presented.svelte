<!-- @component The files that a turn gave the user, as they were at that moment. -->
<script lang="ts">
	import Download from '@lucide/svelte/icons/download';
	import { blobUrl, type Api } from '../api/client';
	import FileActions from '../apps/FileActions.svelte';
	import FileChip from '../composer/FileChip.svelte';
	import { nameOf } from '../content/address';
	import { t } from '../lang/lang.svelte';

	let { files }: { files: Api<'Attachment'>[] } = $props();
</script>

<div>
	{#each files as { hash, path, size }, index (index)}
		{const name = $derived(nameOf(path))}
		{const src = $derived(blobUrl(hash))}
		<figure>
			{#if /\.(png|jpe?g|gif|webp)$/i.test(name)}
				<img {src} alt={name} loading="lazy" />
			{:else if /\.(mp3|ogg|wav|m4a|flac)$/i.test(name)}
				<audio {src} controls preload="metadata" aria-label={name}></audio>
			{/if}
			<a href={src} download={name} aria-label={t('Download {name}', { name })}>
				<FileChip {name} {size}><span class="soft"><Download size={16} /></span></FileChip>
			</a>
		</figure>
		<FileActions {hash} {name} />
	{/each}
</div>

<style>
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: end;
	}

	figure {
		display: flex;
		flex-direction: column;
		gap: 8px;
		align-items: start;
		max-width: 100%;
		margin: 0;
	}

	img,
	audio {
		max-width: 100%;
	}

	img {
		max-height: 22rem;
		border-radius: var(--radius-large);
	}

	a {
		max-width: 100%;
		border-radius: var(--radius-large);
		color: inherit;
		text-decoration: none;
	}

	span {
		display: flex;
		padding-inline: 4px;
	}
</style>
