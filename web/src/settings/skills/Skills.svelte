<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Sparkles from '@lucide/svelte/icons/sparkles';
	import { agents } from '../../api/shared';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Page from '../Page.svelte';
	import { projectsQuery, skillsQuery } from '../queries';
	import Section from '../Section.svelte';
	import Drafts from './Drafts.svelte';
	import Install from './Install.svelte';
	import Installed from './Installed.svelte';

	/** Whose skills are shown, and where new ones go: "agent:ID", "project:PATH" or nothing. */
	let level = $state('');
	const of = (kind: string) => (level.startsWith(kind) ? level.slice(kind.length) : undefined);
	const where = $derived({ agent: of('agent:'), dir: of('project:') });
	const destination = $derived({ agent: where.agent, project_dir: where.dir });

	const projects = projectsQuery();
	const skills = skillsQuery(() => where);
	let installing = $state(false);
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
					<Installed {skill} {where} />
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
