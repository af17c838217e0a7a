<!-- @component All that is under /projects: one project's board, team, handbooks and details. -->
<script lang="ts">
	import Folder from '@lucide/svelte/icons/folder';
	import SquarePen from '@lucide/svelte/icons/square-pen';
	import { chatPath, route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import { addProject, newChatIn } from './actions';
	import Board from './Board.svelte';
	import Face from './Face.svelte';
	import Handbooks from './Handbooks.svelte';
	import Light from './Light.svelte';
	import { projectPath, type Tab } from './paths';
	import Team from './Team.svelte';
	import { branchOf, tree } from './tree';

	const path = $derived(route.path);
	const [id, part] = $derived(path.split('/').slice(2));
	const branch = $derived(branchOf(id));
	const tabs: { name?: Tab; label: string }[] = $derived([
		{ label: t('Board') },
		{ name: 'team', label: t('Team') },
		{ name: 'worktrees', label: t('Worktrees') },
		{ name: 'handbooks', label: t('Handbooks') },
		{ name: 'details', label: t('Details') },
	]);
	const tab = $derived(tabs.find(({ name }) => name === part)?.name);

	nameTab(() => branch?.project.name);
</script>

{#if branch}
	{const { project, leader } = $derived(branch)}
	<TopBar title={project.name}>
		{#if !project.problem}
			<IconButton
				icon={SquarePen}
				label={t('New chat in {name}', { name: project.name })}
				onclick={() => newChatIn(project.id)}
			/>
		{/if}
		<Button href={chatPath(leader.session_id)}><Face />{t('Leader')}<Light light={leader.light} /></Button>
	</TopBar>
	<nav aria-label={project.name}>
		{#each tabs as { name, label } (name ?? '')}
			<a href={projectPath(project.id, name)} aria-current={name === tab && 'page'}>{label}</a>
		{/each}
	</nav>
	{#key path}
		<div class="scroll">
			<div class={['content', { wide: !tab }]}>
				{#if project.problem}
					<Notice tone="bad">
						{project.problem}
						{#snippet action()}<Button small onclick={tree.refresh}>{t('Look again')}</Button>{/snippet}
					</Notice>
				{/if}
				{#if tab === 'team'}<Team {branch} />
				{:else if tab === 'handbooks'}{#if !project.problem}<Handbooks project={project.id} />{/if}
				{:else if tab === 'worktrees'}<Lazy load={() => import('../project/Worktrees.svelte')} project={project.id} />
				{:else if tab === 'details'}<Lazy load={() => import('../project/Belongings.svelte')} {project} />
				{:else}<Board {branch} />{/if}
			</div>
		</div>
	{/key}
{:else}
	<TopBar />
	<Loaded query={tree}>
		<Empty
			icon={Folder}
			title={t('There is no such project')}
			help={t('Add a folder to let a chat work on its files.')}
		>
			{#snippet action()}<Button onclick={addProject}>{t('Add a project')}</Button>{/snippet}
		</Empty>
	</Loaded>
{/if}

<style>
	nav {
		display: flex;
		flex: none;
		gap: 2px;
		padding: 0 10px 8px;
		overflow-x: auto;
		border-bottom: 1px solid var(--line);
	}

	a {
		display: flex;
		align-items: center;
		height: var(--control);
		padding: 0 10px;
		border-radius: var(--radius);
		font-weight: 500;
		color: var(--ink-soft);
		text-decoration: none;
		white-space: nowrap;

		&:hover {
			background: var(--hover);
		}

		&[aria-current='page'] {
			color: var(--ink);
			background: var(--selected);
		}
	}

	.scroll {
		position: relative;
		flex: 1;
		min-height: 0;
		overflow-y: auto;
	}

	.content {
		display: flex;
		flex-direction: column;
		gap: 24px;
		width: min(var(--column), 100% - 32px);
		min-height: 100%;
		margin: 0 auto;
		padding: 24px 0;
	}

	.wide {
		gap: 16px;
		width: min(80rem, 100% - 32px);
		padding: 16px 0;
	}

	/* It would bring margins of its own. */
	.content > :global(.belongings) {
		padding: 0;
	}
</style>
