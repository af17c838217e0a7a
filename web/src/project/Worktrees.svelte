<!-- @component A project's worktrees, each with its work that is not merged yet. -->
<script lang="ts">
	import GitBranch from '@lucide/svelte/icons/git-branch';
	import { all, api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Worktree from './Worktree.svelte';

	let { project }: { project: string } = $props();

	const query = new Query(
		() => all((page) => api.GET('/api/worktrees', { params: { query: { ...page, project_id: project } } })),
		'teams',
	);
</script>

<Loaded {query}>
	<ul>
		{#each (query.value ?? []).toSorted((a, b) => a.name.localeCompare(b.name)) as worktree (worktree.id)}
			<li><Worktree {worktree} /></li>
		{/each}
	</ul>
	{#if query.value?.length === 0}
		<Empty
			icon={GitBranch}
			title={t('No worktrees')}
			help={t(
				'Ask the leader to give its workers worktrees, and they can edit side by side. Their work waits here until it is merged.',
			)}
		/>
	{/if}
</Loaded>

<style>
	ul {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		padding: 0;
		list-style: none;
	}
</style>
