<script lang="ts" module>
	const unfolded = new Stored<Record<string, boolean>>('projects', {});
</script>

<!-- @component The projects in the sidebar, each with its leader, its board and its workers. -->
<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import { route } from '../frame/route.svelte';
	import { Stored } from '../frame/stored.svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { addProject } from './actions';
	import BranchRows from './Branch.svelte';
	import { few } from './few';
	import More from './More.svelte';
	import { projectPath } from './paths';
	import { tree, type Branch } from './tree';

	let all = $state(false);
	let focused = $state<string>();
	/** The project that was on show last. It stays in view on the way to one of its cards, or anywhere else. */
	let latest = $state<string>();

	const branches = $derived(tree.value ?? []);
	const { shown, ...rest } = $derived(few(branches, 6, isLatest));
	const listed = $derived(all ? branches : shown);
	const stop = $derived(listed.find(({ project }) => project.id === focused) ?? listed.find(isLatest) ?? listed[0]);

	function onShow({ project, leader, workers }: Branch) {
		const chatting = [leader, ...workers].some(({ session_id }) => session_id === route.session);
		return chatting || route.path.startsWith(projectPath(project.id));
	}

	$effect(() => {
		const branch = branches.find(onShow);
		if (branch) latest = branch.project.id;
	});

	function isLatest({ project }: Branch) {
		return project.id === latest;
	}

	/** Until the user has said, a project is open if it is the latest, or one of very few. */
	const isOpen = (branch: Branch) => unfolded.value[branch.project.id] ?? (branches.length < 3 || isLatest(branch));
</script>

<!-- No version changes when a directory goes or comes back. -->
<svelte:window onfocus={tree.refresh} />

<header class="soft">
	<h2>{t('Projects')}</h2>
	<IconButton small icon={Plus} label={t('Add a project')} onclick={addProject} />
</header>
<ul
	aria-label={t('Projects')}
	onfocusin={({ target }) => (focused = (target as Element).closest<HTMLElement>('[data-id]')?.dataset.id)}
>
	{#each listed as branch (branch.project.id)}
		<BranchRows
			{branch}
			open={isOpen(branch)}
			current={onShow(branch)}
			stop={branch === stop}
			onfold={(open) => (unfolded.value = { ...unfolded.value, [branch.project.id]: open })}
		/>
	{/each}
	<More id="more-projects" {...rest} bind:all />
</ul>

<style>
	header {
		display: flex;
		align-items: center;
		justify-content: space-between;
		padding: 8px 2px 0 8px;
	}

	h2 {
		font-size: var(--type-caption);
		font-weight: 500;
	}

	ul {
		padding: 0;
		list-style: none;
	}
</style>
