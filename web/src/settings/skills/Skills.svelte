<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Sparkles from '@lucide/svelte/icons/sparkles';
	import Trash from '@lucide/svelte/icons/trash';
	import { api, body, type Api } from '../../api/client';
	import { agents, defaultAgent } from '../../api/shared';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import Dialog from '../../ui/Dialog.svelte';
	import Empty from '../../ui/Empty.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Item from '../Item.svelte';
	import Page from '../Page.svelte';
	import { projectsQuery, skillsQuery } from '../queries';
	import Section from '../Section.svelte';
	import Document from './Document.svelte';
	import Drafts from './Drafts.svelte';
	import Install from './Install.svelte';

	type Skill = Api<'Skill'>;

	/** Whose skills are shown, and where new ones go: "agent:ID", "project:PATH" or nothing. */
	let level = $state('');
	const of = (kind: string) => (level.startsWith(kind) ? level.slice(kind.length) : undefined);
	const where = $derived({ agent: of('agent:'), dir: of('project:') });
	const destination = $derived({ agent: where.agent, project_dir: where.dir });

	const projects = projectsQuery();
	const skills = skillsQuery(() => where);
	let installing = $state(false);
	let shown = $state<Api<'Document'>>();

	async function read({ name }: Skill) {
		shown = await body(api.GET('/api/skills/{name}', { params: { path: { name }, query: where } }));
	}

	async function remove({ name, level, folder }: Skill) {
		const text = t('This deletes {folder} and all in it.', { folder });
		if (!(await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))) return;
		const query = {
			agent: level === 'agent' ? (where.agent ?? defaultAgent) : undefined,
			// A project's skill is in PROJECT/.keel/skills/NAME, or the like.
			project_dir: level === 'project' ? folder.replace(/([\\/][^\\/]+){3}$/, '') : undefined,
		};
		await api.DELETE('/api/skills/{name}', { params: { path: { name }, query } });
	}
</script>

<Page title={t('Skills')} help={t('Instructions that an agent loads when a task calls for them.')}>
	{#snippet actions()}
		<select aria-label={t('Whose skills')} bind:value={level}>
			<option value="">{t('All agents')}</option>
			<optgroup label={t('Agents')}>
				{#each agents.value ?? [] as { id, name } (id)}<option value="agent:{id}">{nameOf({ id, name })}</option>{/each}
			</optgroup>
			{#if projects.value?.length}
				<optgroup label={t('Projects')}>
					{#each projects.value as { path } (path)}<option value="project:{path}">{path}</option>{/each}
				</optgroup>
			{/if}
		</select>
		<Button icon={Plus} onclick={() => (installing = true)}>{t('Install')}</Button>
	{/snippet}
	<Drafts {destination} />
	<Loaded query={skills}>
		{#snippet children(list)}
			<Section title={t('Installed')}>
				{#each list as skill (skill.folder)}
					<Item
						title={skill.name}
						detail={skill.unused ?? skill.description}
						problem={skill.problem}
						onopen={skill.problem || skill.unused ? undefined : () => read(skill)}
					>
						{#snippet badges()}
							{#if skill.level === 'agent'}<Badge>{t('This agent')}</Badge>{/if}
							{#if skill.level === 'project'}<Badge>{t('This project')}</Badge>{/if}
							{#if skill.manual}<Badge>{t('Only by /{name}', { name: skill.name })}</Badge>{/if}
							{#if skill.unused}<Badge tone="warn">{t('Not in use')}</Badge>{/if}
						{/snippet}
						{#snippet actions()}<IconButton
								small
								icon={Trash}
								label={t('Remove')}
								onclick={() => remove(skill)}
							/>{/snippet}
					</Item>
				{:else}
					<Empty
						icon={Sparkles}
						title={t('No skills yet')}
						help={t('Install one, or type /learn in a chat to have the agent write one.')}
					/>
				{/each}
			</Section>
		{/snippet}
	</Loaded>
</Page>

{#if installing}<Install {destination} onclose={() => (installing = false)} />{/if}
{#if shown}<Dialog wide title={shown.name} onclose={() => (shown = undefined)}><Document skill={shown} /></Dialog>{/if}
