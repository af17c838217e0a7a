<script lang="ts">
	import Folder from '@lucide/svelte/icons/folder';
	import Plus from '@lucide/svelte/icons/plus';
	import Trash from '@lucide/svelte/icons/trash';
	import { api, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Choices from '../project/Choices.svelte';
	import { forget } from '../project/forget';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import FolderEntry from './fields/FolderEntry.svelte';
	import FormDialog from './FormDialog.svelte';
	import Item from './Item.svelte';
	import Page from './Page.svelte';
	import { projectsQuery } from './queries';
	import Section from './Section.svelte';

	const projects = projectsQuery();
	let adding = $state(false);
	let path = $state('');

	async function register(project: Api<'NewProject'>) {
		await api.POST('/api/projects', { body: project });
		await projects.refresh();
	}
</script>

<Page title={t('Projects')} help={t('Folders that chats can work in, each with its own model and grants.')}>
	{#snippet actions()}
		<Button icon={Plus} onclick={() => ([adding, path] = [true, ''])}>{t('Add a project')}</Button>
	{/snippet}
	<Loaded query={projects}>
		{#snippet children(list)}
			<Section>
				{#each list as project (project.id)}
					<Item title={project.name} detail={project.path} problem={project.problem}>
						{#snippet badges()}{#if project.model}<Badge>{project.model}</Badge>{/if}{/snippet}
						{#snippet actions()}<IconButton
								small
								icon={Trash}
								label={t('Forget')}
								onclick={() => forget(project)}
							/>{/snippet}
						<Choices {project} />
					</Item>
				{:else}
					<Empty icon={Folder} title={t('No projects yet')} help={t('Add a folder to let a chat work on its files.')} />
				{/each}
			</Section>
		{/snippet}
	</Loaded>
</Page>

{#if adding}
	<FormDialog
		title={t('Add a project')}
		action={t('Add')}
		submit={() => register({ path: path.trim() })}
		onclose={() => (adding = false)}
	>
		<FolderEntry bind:path />
	</FormDialog>
{/if}
