<script lang="ts">
	import { api } from '../../api/client';
	import { go } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import Segmented from '../../ui/Segmented.svelte';
	import Entry from '../fields/Entry.svelte';
	import FormDialog from '../FormDialog.svelte';
	import { byName, settingsPath } from '../place';
	import { splitCommand } from './servers';

	let { taken, onclose }: { taken: string[]; onclose: () => void } = $props();
	let kind = $state<'url' | 'command'>('url');
	const form = $state({ name: '', url: '', command: '', description: '' });

	async function add() {
		const name = form.name.trim();
		if (taken.includes(name)) throw new Error(t('The name {name} is taken. Choose another.', { name }));
		const reach = kind === 'url' ? { url: form.url.trim() } : { command: splitCommand(form.command) };
		await api.PUT('/api/mcp/servers/{name}', { ...byName(name), body: { ...reach, description: form.description } });
		go(settingsPath('mcp', name));
	}
</script>

<FormDialog title={t('Add a server')} action={t('Add')} submit={add} {onclose}>
	<Entry label={t('Name')} example="notes" bind:value={form.name} />
	<Segmented
		label={t('Kind of server')}
		options={[
			{ value: 'url', label: t('Remote service') },
			{ value: 'command', label: t('Local program') },
		]}
		bind:value={kind}
	/>
	{#if kind === 'url'}
		<Entry
			label={t('Address')}
			help={t('You can sign in or add headers next.')}
			example="https://mcp.example.com/mcp"
			bind:value={form.url}
		/>
	{:else}
		<Entry
			label={t('Command')}
			help={t('It runs outside the sandbox, so add only what you trust.')}
			example="npx -y notes-server"
			bind:value={form.command}
		/>
	{/if}
	<Entry
		label={t('Description')}
		help={t('The model reads this to decide when to use the server.')}
		required={false}
		bind:value={form.description}
	/>
</FormDialog>
