<script lang="ts">
	import { api, body } from '../api/client';
	import { firstPages } from '../api/pages';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import ChangedFile from './ChangedFile.svelte';

	interface Props {
		run: string;
		revision: string;
		fixed: boolean;
		/** A turn's only file is shown unfolded. */
		alone: boolean;
		refresh: () => Promise<void>;
	}

	let { run, revision, fixed, alone, refresh }: Props = $props();

	let pages = $state(1);
	const files = new Query(() => {
		void revision;
		return firstPages(pages, (cursor) =>
			body(api.GET('/api/runs/{id}/changes', { params: { path: { id: run }, query: { cursor, limit: 100 } } })),
		);
	}, 'settings'); // Conflicts are explained in the user's language.
</script>

<div class="files">
	<Loaded query={files}>
		{#snippet children({ items, next })}
			<ul>
				{#each items as file (file.path)}
					<ChangedFile {run} {file} {fixed} usually={alone} refresh={() => Promise.all([files.refresh(), refresh()])} />
				{/each}
			</ul>
			{#if next}<Button small kind="quiet" onclick={() => pages++}>{t('Show more files')}</Button>{/if}
		{/snippet}
	</Loaded>
</div>

<style>
	.files {
		padding: 4px;
		border-top: 1px solid var(--line);
	}

	ul {
		margin: 0;
		padding: 0;
		list-style: none;
	}
</style>
