<script lang="ts">
	import { all, api, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Grant from '../settings/permissions/Grant.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import List from './List.svelte';

	let { id }: { id: string } = $props();
	let draft = $state<Pick<Api<'Rule'>, 'effect' | 'target'>>();

	const query = new Query(
		() => all((query) => api.GET('/api/projects/{id}/rules', { params: { path: { id }, query } })),
		'settings',
	);
	const effects = $derived([
		{ value: 'allow' as const, label: t('Always allow') },
		{ value: 'deny' as const, label: t('Never allow') },
	]);

	async function save() {
		if (draft)
			await api.POST('/api/rules', { body: { ...draft, target: draft.target.trim(), level: 'project', owner: id } });
	}
</script>

<List
	title={t('Rules')}
	help={t('What its chats may do without asking, and what they never may.')}
	empty={t('When you allow something for always in this project, it is listed here.')}
	add={{ label: t('Add a rule'), run: () => (draft = { effect: 'allow', target: '' }) }}
	{query}
>
	{#snippet row(rule)}<Grant {rule} />{/snippet}
</List>

{#if draft}
	<FormDialog title={t('Add a rule')} action={t('Add')} submit={save} onclose={() => (draft = undefined)}>
		<Entry
			label={t('Rule')}
			help={t(
				'Each rule is read:PATH, write:PATH, net:HOST, secret:NAME, run:COMMAND, host:COMMAND or tool:NAME; for sites, act:, send:, fill: or script: with a host.',
			)}
			example="net:github.com"
			bind:value={draft.target}
		/>
		<div><Segmented label={t('Effect')} options={effects} bind:value={draft.effect} /></div>
	</FormDialog>
{/if}
