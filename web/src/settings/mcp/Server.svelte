<script lang="ts">
	import { api } from '../../api/client';
	import { go } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import { settings, type Table } from '../config';
	import KeyField from '../fields/KeyField.svelte';
	import ListField from '../fields/ListField.svelte';
	import NumberField from '../fields/NumberField.svelte';
	import PairsField from '../fields/PairsField.svelte';
	import { inTurn, Setting } from '../fields/setting';
	import SwitchField from '../fields/SwitchField.svelte';
	import TextField from '../fields/TextField.svelte';
	import Page from '../Page.svelte';
	import { byName, settingsPath } from '../place';
	import Section from '../Section.svelte';
	import { joinCommand, listServers, splitCommand, type Server } from './servers';
	import State from './State.svelte';

	let { server, refresh }: { server: Server; refresh: () => Promise<unknown> } = $props();
	const name = $derived(server.name);
	const table = $derived(settings().at('mcp').at(name));
	/** For what may hold a key: saving the whole server moves new keys to the secrets, and forgets old ones. */
	const whole = $derived(
		new Setting(server.settings as Table<'mcp'>, (change) => inTurn(() => replace(change)), table.key),
	);
	const only = $derived(
		table.at('tools').as(
			(names) => names,
			(names) => (names.length > 0 ? names : undefined),
		),
	);
	const back = settingsPath('mcp');

	async function replace(change: Parameters<typeof table.update>[0]) {
		const now = (await listServers()).find((each) => each.name === name);
		await api.PUT('/api/mcp/servers/{name}', { ...byName(name), body: change(now?.settings as Table<'mcp'>) ?? {} });
		await refresh();
	}

	async function remove() {
		const text = t('It is stopped, and its settings, keys and sign-in are forgotten.');
		if (!(await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))) return;
		await api.DELETE('/api/mcp/servers/{name}', byName(name));
		go(back);
	}
</script>

<Page
	title={name}
	help={server.settings.url ? t('A remote service.') : t('A program on Keel’s machine. It runs outside the sandbox.')}
	back={{ href: back, label: t('MCP servers') }}
>
	{#snippet actions()}<Button onclick={remove}>{t('Remove')}</Button>{/snippet}
	<State {server} />
	<Section title={t('Settings')}>
		<TextField
			stacked
			setting={table.at('description')}
			label={t('Description')}
			help={t('The model reads this to decide when to use the server.')}
		/>
		{#if server.settings.url}
			<TextField
				stacked
				setting={whole.at('url')}
				label={t('Address')}
				help={t('Headers and tokens go only to this host.')}
			/>
			<PairsField
				setting={whole.at('headers')}
				between=": "
				example="Authorization: Bearer …"
				label={t('Headers')}
				help={t('A key that you enter is moved to the secrets.')}
			/>
			<SwitchField
				setting={table.at('sse')}
				label={t('Older transport')}
				help={t('For a server that speaks HTTP+SSE, and not streamable HTTP.')}
			/>
		{:else}
			<TextField
				stacked
				setting={whole.at('command').as(joinCommand, splitCommand)}
				label={t('Command')}
				help={t('The program and its arguments. Put quotes around any that has a space.')}
			/>
			<PairsField
				setting={whole.at('env')}
				between="="
				example="NOTES_KEY=…"
				label={t('Variables')}
				help={t('A key that you enter is moved to the secrets.')}
			/>
			<TextField
				setting={table.at('dir')}
				label={t('Folder')}
				help={t('Where the program runs.')}
				placeholder={t('One of its own')}
			/>
		{/if}
	</Section>
	<Section folded title={t('Advanced')} help={t('Which tools to use, and the timeout.')}>
		<ListField
			setting={only}
			example="mail_*"
			label={t('Only these tools')}
			help={table.value?.tools?.length === 0
				? t('None is used at present. Add the names of those to use.')
				: t('By the server’s names, where * matches anything. With none listed, all are used.')}
		/>
		<ListField
			setting={table.at('skip_tools')}
			example="delete_*"
			label={t('Never these tools')}
			help={t('The model is not offered them.')}
		/>
		<NumberField
			setting={table.at('timeout')}
			label={t('Timeout')}
			help={t('Seconds that its start or a call may take.')}
		/>
	</Section>
	{#if server.settings.url}
		{const oauth = $derived(table.at('oauth'))}
		<Section folded title={t('OAuth client')} help={t('For a service where Keel cannot register itself.')}>
			<TextField setting={oauth.at('client_id')} label={t('Client ID')} help={t('As the service issued it.')} />
			<KeyField
				setting={whole.at('oauth').at('client_secret')}
				label={t('Client secret')}
				help={t('A key that you enter is moved to the secrets.')}
			/>
			<NumberField
				setting={oauth.at('redirect_port')}
				label={t('Redirect port')}
				help={t('Give the service http://127.0.0.1:PORT/callback as the redirect.')}
			/>
			<ListField
				setting={oauth.at('scopes')}
				example="issues:read"
				label={t('Scopes')}
				help={t('In place of those that the server asks for.')}
			/>
		</Section>
	{/if}
</Page>
