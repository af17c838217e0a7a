<script lang="ts">
	import Folder from '@lucide/svelte/icons/folder';
	import Plus from '@lucide/svelte/icons/plus';
	import Trash from '@lucide/svelte/icons/trash';
	import { api, byId, type Api } from '../api/client';
	import { nameOf } from '../content/address';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Entry from './fields/Entry.svelte';
	import { inTurn, Setting } from './fields/setting';
	import FormDialog from './FormDialog.svelte';
	import Item from './Item.svelte';
	import ModelField from './models/ModelField.svelte';
	import ThinkingField from './models/ThinkingField.svelte';
	import Page from './Page.svelte';
	import { projectsQuery } from './queries';
	import Section from './Section.svelte';

	type Project = Api<'Project'>;

	const projects = projectsQuery();
	let adding = $state(false);
	let path = $state('');

	async function register(project: Api<'NewProject'>) {
		await api.POST('/api/projects', { body: project });
		await projects.refresh();
	}

	const choiceOf = (project: Project) =>
		new Setting<Pick<Project, 'model' | 'thinking'>>(project, (change) =>
			inTurn(() => {
				const now = change(projects.value?.find(({ id }) => id === project.id));
				return register({ path: project.path, model: now?.model ?? '', thinking: now?.thinking ?? '' });
			}),
		);

	async function remove({ id, path }: Project) {
		const text = t('Keel forgets the project. Its files and its chats stay.');
		if (!(await confirm({ title: t('Remove {name}?', { name: path }), text, action: t('Remove') }))) return;
		await api.DELETE('/api/projects/{id}', byId(id));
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
					<Item title={nameOf(project.path) || project.path} detail={project.path}>
						{#snippet badges()}{#if project.model}<Badge>{project.model}</Badge>{/if}{/snippet}
						{#snippet actions()}<IconButton
								small
								icon={Trash}
								label={t('Remove')}
								onclick={() => remove(project)}
							/>{/snippet}
						<ModelField
							setting={choiceOf(project).at('model')}
							label={t('Model')}
							help={t('For chats in this project, whichever agent they are with.')}
							unset={t('Default')}
						/>
						<ThinkingField setting={choiceOf(project).at('thinking')} />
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
		<Entry label={t('Folder')} help={t('Its full path, on the machine where Keel runs.')} bind:value={path} />
	</FormDialog>
{/if}
