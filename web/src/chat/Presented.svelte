<!-- @component The files that a turn gave the user, as they were at that moment. -->
<script lang="ts">
	import Download from '@lucide/svelte/icons/download';
	import { blobUrl, type Api } from '../api/client';
	import FileChip from '../composer/FileChip.svelte';
	import { nameOf } from '../content/address';
	import { t } from '../lang/lang.svelte';

	let { files }: { files: Api<'Attachment'>[] } = $props();
</script>

<div>
	{#each files as { hash, path, size }, index (index)}
		{const name = $derived(nameOf(path))}
		<a href={blobUrl(hash)} download={name} aria-label={t('Download {name}', { name })}>
			<FileChip {name} {size}><span class="soft"><Download size={16} /></span></FileChip>
		</a>
	{/each}
</div>

<style>
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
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
