<!-- @component A skill in a list, which can be read and removed. -->
<script lang="ts">
	import Trash from '@lucide/svelte/icons/trash';
	import { api, body, type Api } from '../../api/client';
	import { defaultAgent } from '../../api/shared';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import Dialog from '../../ui/Dialog.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import Item from '../Item.svelte';
	import Document from './Document.svelte';

	type Skill = Api<'Skill'>;

	let { skill, where }: { skill: Skill; where: { agent?: string; dir?: string } } = $props();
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
	{#snippet actions()}<IconButton small icon={Trash} label={t('Remove')} onclick={() => remove(skill)} />{/snippet}
</Item>

{#if shown}<Dialog wide title={shown.name} onclose={() => (shown = undefined)}><Document skill={shown} /></Dialog>{/if}
