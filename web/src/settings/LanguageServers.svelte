<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Trash from '@lucide/svelte/icons/trash';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { settings } from './config';
	import Enable from './fields/Enable.svelte';
	import Entry from './fields/Entry.svelte';
	import NumberField from './fields/NumberField.svelte';
	import TextField from './fields/TextField.svelte';
	import FormDialog from './FormDialog.svelte';
	import Item from './Item.svelte';
	import { joinCommand, splitCommand } from './mcp/servers';
	import Page from './Page.svelte';
	import Section from './Section.svelte';

	const servers = $derived(settings().at('lsp'));
	const names = $derived(Object.keys({ ...servers.usual, ...servers.value }));
	let form = $state<{ name: string; command: string; extensions: string }>();

	const joinWords = (words: string[]) => words.join(' ');
	const splitWords = (text: string) => text.split(/[\s,]+/).filter(Boolean);

	async function add({ name, command, extensions }: NonNullable<typeof form>) {
		if (names.includes(name.trim())) throw new Error(t('A language server has that name already.'));
		await servers.at(name.trim()).save({ command: splitCommand(command), extensions: splitWords(extensions) });
	}

	async function remove(name: string) {
		const text = t('Its settings are deleted. The program stays installed.');
		if (await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))
			await servers.at(name).save(undefined);
	}
</script>

<Page
	title={t('Language servers')}
	help={t('They find references, rename symbols and check each edit, in the sandbox. Doctor says which are installed.')}
>
	{#snippet actions()}
		<Button icon={Plus} onclick={() => (form = { name: '', command: '', extensions: '' })}>{t('Add a server')}</Button>
	{/snippet}
	<Section>
		{#each names as name (name)}
			{const server = $derived(servers.at(name))}
			<Item title={name} detail={joinWords(server.value?.extensions ?? server.usual?.extensions ?? [])}>
				{#snippet actions()}
					{#if !server.usual}<IconButton small icon={Trash} label={t('Remove')} onclick={() => remove(name)} />{/if}
					<Enable {name} disabled={server.at('disabled')} />
				{/snippet}
				<TextField
					stacked
					setting={server.at('command').as(joinCommand, splitCommand)}
					label={t('Command')}
					help={t('It must speak on its standard input and output.')}
				/>
				<TextField
					stacked
					setting={server.at('extensions').as(joinWords, splitWords)}
					label={t('File extensions')}
					help={t('The files that it is asked about.')}
				/>
				<TextField
					stacked
					setting={server.at('markers').as(joinWords, splitWords)}
					label={t('Root markers')}
					help={t('Files that stand at the top of its code, such as go.mod.')}
				/>
				<TextField
					setting={server.at('language')}
					label={t('Language id')}
					placeholder={t('From the extension')}
					help={t('What the server calls its language.')}
				/>
				<NumberField setting={server.at('timeout')} label={t('Seconds a call')} help={t('Its start counts too.')} />
				<NumberField
					setting={server.at('idle_minutes')}
					label={t('Idle minutes')}
					help={t('Then it stops, until it is needed again.')}
				/>
			</Item>
		{/each}
	</Section>
</Page>

{#if form}
	{const typed = $derived(form)}
	<FormDialog
		title={t('Add a language server')}
		action={t('Add')}
		submit={() => add(typed)}
		onclose={() => (form = undefined)}
	>
		<Entry label={t('Name')} example="ruby" bind:value={form.name} />
		<Entry
			label={t('Command')}
			example="solargraph stdio"
			help={t('It must speak on its standard input and output.')}
			bind:value={form.command}
		/>
		<Entry label={t('File extensions')} example=".rb .rake" bind:value={form.extensions} />
	</FormDialog>
{/if}
