<script lang="ts">
	import { api, body, byId, request } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import { agents, defaultAgent } from '../../api/shared';
	import { go } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Avatar from '../../ui/Avatar.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import { settings } from '../config';
	import SubsetField from '../fields/SubsetField.svelte';
	import TextField from '../fields/TextField.svelte';
	import FileButton from '../FileButton.svelte';
	import Item from '../Item.svelte';
	import ModelField from '../models/ModelField.svelte';
	import ThinkingField from '../models/ThinkingField.svelte';
	import Page from '../Page.svelte';
	import Policy from '../permissions/Policy.svelte';
	import { settingsPath } from '../place';
	import { skillsQuery } from '../queries';
	import Section from '../Section.svelte';
	import FileField from './FileField.svelte';

	let { id }: { id: string } = $props();
	const agent = $derived(settings().at('agents').at(id));
	const name = $derived(nameOf({ id, name: agent.value?.name }));
	const mode = $derived(settings().at('permissions').at('mode'));
	const tools = new Query(() => body(api.GET('/api/agents/{id}/tools', byId(id))), 'settings');
	const skills = skillsQuery(() => ({ agent: id }));
	const back = settingsPath('agents');

	const upload = (image: File) => request(`/api/agents/${id}/avatar`, { method: 'PUT', body: image });

	async function remove() {
		const text = t('Its settings are lost, and its chats can be read but not continued. Its instruction files stay.');
		if (!(await confirm({ title: t('Delete {name}?', { name }), text, action: t('Delete') }))) return;
		const removal = api.DELETE('/api/agents/{id}', byId(id));
		// At once, or the page would ask for the files and image of an agent that is gone.
		agents.set(agents.value?.filter((other) => other.id !== id) ?? []);
		go(back);
		await removal.finally(agents.refresh);
	}
</script>

<Page title={name} help={t('In commands, this agent is “{id}”.', { id })} back={{ href: back, label: t('Agents') }}>
	{#snippet actions()}{#if id !== defaultAgent}<Button onclick={remove}>{t('Delete')}</Button>{/if}{/snippet}
	<Section>
		<TextField
			setting={agent.at('name')}
			label={t('Name')}
			help={t('Shown in the app, and told to the model.')}
			placeholder={nameOf({ id })}
		/>
		<TextField setting={agent.at('avatar')} label={t('Avatar')} help={t('An emoji, or an image of your own.')}>
			<FileButton label={t('Image')} accept="image/png,image/jpeg,image/gif,image/webp" take={upload} />
			<Avatar agent={id} size={32} />
		</TextField>
		<TextField
			setting={agent.at('description')}
			label={t('Description')}
			help={t('A line that helps you pick it.')}
			stacked
		/>
	</Section>
	<Section title={t('Instructions')}>
		<FileField
			path={{ id, name: 'PERSONA.md' }}
			label={t('Persona')}
			help={t('Who it is and how it works. An edit applies to its next request.')}
		/>
		<FileField
			path={{ id, name: 'USER.md' }}
			label={t('About you, for this agent')}
			help={t('What only this agent is told about you.')}
		/>
		<Item
			title={t('Primer and preview')}
			detail={t('Its own sections and examples, and all that it is told.')}
			href="{settingsPath('primer')}?agent={id}"
		/>
	</Section>
	<Section title={t('Abilities')}>
		<ModelField
			setting={agent.at('model')}
			label={t('Model')}
			help={t('A project’s or a chat’s own choice outranks this.')}
			unset={t('Default')}
		/>
		<ThinkingField setting={agent.at('thinking')} />
		<SubsetField
			setting={agent.at('tools')}
			known={tools.value?.names ?? []}
			label={t('Tools')}
			help={t('Keel’s own tools, and MCP servers.')}
		/>
		<SubsetField
			setting={agent.at('skills')}
			known={skills.value?.filter(({ problem }) => !problem).map(({ name }) => name) ?? []}
			label={t('Skills')}
			help={t('Those that it is told of, and can load.')}
		/>
	</Section>
	<Section title={t('Permissions')} help={t('Its rules are added to those for all agents.')}>
		<Policy policy={agent.at('permissions')} inherited={mode.value ?? mode.usual} />
	</Section>
</Page>
