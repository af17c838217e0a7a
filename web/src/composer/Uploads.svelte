<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import { blobUrl } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import type { Draft } from './draft.svelte';
	import FileChip from './FileChip.svelte';

	let { draft }: { draft: Draft } = $props();
	const uploads = $derived(draft.value.uploads);
</script>

{#if uploads.length + draft.uploading.length > 0}
	<ul aria-label={t('Attachments')}>
		{#each uploads as { hash, name: given, size, image }, index (index)}
			{const name = $derived(given || t('Attached image'))}
			<li>
				<FileChip {name} {size} picture={image ? blobUrl(hash) : undefined}>
					<IconButton
						small
						icon={X}
						label={t('Remove {name}', { name })}
						onclick={() => draft.change({ uploads: uploads.toSpliced(index, 1) })}
					/>
				</FileChip>
			</li>
		{/each}
		{#each draft.uploading as { name, size }, index (index)}<li><FileChip {name} {size} busy /></li>{/each}
	</ul>
{/if}

<style>
	ul {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		max-height: 20dvh;
		padding: 10px 10px 0;
		overflow-y: auto;
		list-style: none;
	}
</style>
