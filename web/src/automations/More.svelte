<!-- @component The fields that few automations need. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { agents, defaultAgent } from '../api/shared';
	import { nameOf as folderOf } from '../content/address';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import Tick from '../settings/fields/Tick.svelte';
	import ModelSelect from '../settings/models/ModelSelect.svelte';
	import { modelNames } from '../settings/models/offered.svelte';
	import { projectsQuery } from '../settings/queries';
	import { nameOf } from '../sidebar/agents';
	import type { Draft } from './draft';
	import Select from './Select.svelte';

	/** The dir is where it works without a project, if that is not the workspace. */
	let { draft = $bindable(), dir, children }: { draft: Draft; dir?: string; children: Snippet } = $props();
	const projects = projectsQuery();

	const modes: [Draft['mode'], string][] = $derived([
		['', t('As the agent has it')],
		['read-only', t('Read only')],
		['ask', t('Only what is allowed below')],
		['auto', t('Auto')],
	]);
</script>

<div class="more">
	<div class="fields choices">
		<Select
			label={t('Agent')}
			options={(agents.value ?? []).map((agent) => [agent.id, nameOf(agent)])}
			bind:value={() => draft.agent || defaultAgent, (agent) => (draft.agent = agent)}
		/>
		<Select
			label={t('Where it works')}
			options={[
				['', dir ? folderOf(dir) : t('Workspace')],
				...(projects.value ?? []).map(({ id, name }): [string, string] => [id, name]),
			]}
			bind:value={draft.project_id}
		/>
		<Labelled label={t('Model')}>
			{#snippet children(control)}
				<ModelSelect
					{...control}
					names={modelNames()}
					value={draft.model}
					unset={t('As the agent has it')}
					example="provider/model"
					choose={(model) => (draft.model = model)}
				/>
			{/snippet}
		</Labelled>
		<Select label={t('Permissions')} options={modes} bind:value={draft.mode} />
	</div>
	<Entry
		label={t('Allowed without asking')}
		help={t(
			'Nobody is there to approve anything else, so that is refused and reported. One on each line, as in the permission rules.',
		)}
		example="net:example.com"
		rows={2}
		required={false}
		bind:value={draft.grants}
	/>
	{@render children()}
	<div class="fields">
		<Entry
			label={t('Time limit')}
			help={t('For each attempt, such as 90s or 2h.')}
			example="10m"
			required={false}
			bind:value={draft.timeout}
		/>
		<Entry
			label={t('Retries')}
			help={t('After a failure, up to 5.')}
			example="2"
			inputmode="numeric"
			pattern="[0-5]"
			required={false}
			bind:value={draft.retries}
		/>
		<Entry
			label={t('Catch up within')}
			help={t('How late it may start if Keel was off.')}
			example="12h"
			required={false}
			bind:value={draft.catch_up}
		/>
	</div>
	{#if draft.timing.repeat !== 'webhook'}<Tick
			label={t('Also run when a webhook is called')}
			bind:checked={draft.webhook}
		/>{/if}
</div>

<style>
	.more,
	.fields {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 16px;
	}

	.more {
		padding-top: 8px;
	}

	.fields {
		grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr));
		gap: 12px;
		align-items: start;
	}

	.choices {
		grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
	}
</style>
