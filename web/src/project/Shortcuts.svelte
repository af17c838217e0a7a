<script lang="ts">
	import Trash from '@lucide/svelte/icons/trash';
	import { all, api, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Item from '../settings/Item.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { toast } from '../ui/toast.svelte';
	import List from './List.svelte';

	type Shortcut = Pick<Api<'Shortcut'>, 'name' | 'description' | 'prompt'>;

	let { id }: { id: string } = $props();
	let draft = $state<Required<Shortcut> & { old: boolean }>();

	const query = new Query(
		() => all((query) => api.GET('/api/projects/{id}/shortcuts', { params: { path: { id }, query } })),
		'settings',
	);
	const edit = (old?: Shortcut) => (draft = { name: '', description: '', prompt: '', ...old, old: !!old });

	const put = ({ name, description, prompt }: Shortcut) =>
		api.PUT('/api/projects/{id}/shortcuts/{name}', { params: { path: { id, name } }, body: { description, prompt } });

	async function save() {
		if (!draft) return;
		const name = draft.name.trim().replace(/^\//, '').toLowerCase();
		if (!draft.old && query.value?.some((each) => each.name === name))
			throw new Error(t('There is a /{name} already. Open it to change it.', { name }));
		await put({ ...draft, name });
	}

	async function remove(shortcut: Shortcut) {
		await api.DELETE('/api/projects/{id}/shortcuts/{name}', { params: { path: { id, name: shortcut.name } } });
		toast(t('Deleted /{name}.', { name: shortcut.name }), { action: { label: t('Undo'), run: () => put(shortcut) } });
	}
</script>

<List
	title={t('Slash shortcuts')}
	help={t('Prompts that you send by name, from any chat in this project.')}
	empty={t('Add one for something that you often ask.')}
	add={{ label: t('Add a shortcut'), run: () => edit() }}
	{query}
>
	{#snippet row(shortcut)}
		<Item
			title="/{shortcut.name} {shortcut.args}"
			detail={shortcut.description ?? shortcut.prompt}
			onopen={() => edit(shortcut)}
		>
			{#snippet actions()}<IconButton
					small
					icon={Trash}
					label={t('Delete')}
					onclick={() => remove(shortcut)}
				/>{/snippet}
		</Item>
	{/snippet}
</List>

{#if draft}
	<FormDialog
		title={draft.old ? `/${draft.name}` : t('Add a shortcut')}
		action={t('Save')}
		submit={save}
		onclose={() => (draft = undefined)}
	>
		{#if !draft.old}<Entry label={t('Name')} example="review" maxlength={41} bind:value={draft.name} />{/if}
		<Entry
			label={t('Prompt')}
			help={t('Each {blank} takes a word that you type after the name, and the last takes all the rest.', {
				blank: '{{…}}',
			})}
			example={t('Review {first} for {second}.', { first: '{{file}}', second: '{{concern}}' })}
			rows={6}
			bind:value={draft.prompt}
		/>
		<Entry label={t('Description')} required={false} maxlength={200} bind:value={draft.description} />
	</FormDialog>
{/if}
