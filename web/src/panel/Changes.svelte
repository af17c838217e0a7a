<!-- @component The session's turns that changed files, latest first. -->
<script lang="ts">
	import FileDiff from '@lucide/svelte/icons/file-diff';
	import { api, body } from '../api/client';
	import { firstPages } from '../api/pages';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { panel } from './panel.svelte';
	import RunChanges from './RunChanges.svelte';

	/** A subagent's changes are fixed: they are undone with its parent's turn. */
	let { session, revision, fixed }: { session: string; revision: number; fixed: boolean } = $props();

	let pages = $state(1);
	const runs = new Query(() => {
		void revision;
		return firstPages(pages, (cursor) =>
			body(api.GET('/api/sessions/{id}/changes', { params: { path: { id: session }, query: { cursor, limit: 20 } } })),
		);
	});

	// The turn that the reader came from may be further back than has been fetched.
	$effect(() => {
		const wanted = Number(panel.chosen.changes?.split('-')[1]);
		if (!runs.loading && !runs.error && runs.value?.next && wanted < Number(runs.value.next)) pages++;
	});
</script>

<div class="changes">
	<Loaded query={runs}>
		{#snippet children({ items, next })}
			{#each items as run, i (run.run_id)}
				<RunChanges {run} {revision} {fixed} latest={i === 0} refresh={runs.refresh} />
			{:else}
				<Empty
					icon={FileDiff}
					title={t('No file has changed yet')}
					help={t(
						'When a turn changes files, review and undo them here. In a project that includes what its commands change.',
					)}
				/>
			{/each}
			{#if next}<div><Button small kind="quiet" onclick={() => pages++}>{t('Show earlier changes')}</Button></div>{/if}
		{/snippet}
	</Loaded>
</div>

<style>
	.changes {
		position: relative;
		display: flex;
		flex: 1;
		flex-direction: column;
		gap: 12px;
		min-height: 0;
		padding: 0 12px 24px;
		overflow-y: auto;
	}
</style>
