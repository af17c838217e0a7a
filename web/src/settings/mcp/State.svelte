<!-- @component How a server stands, and what it offers once it has been asked. -->
<script lang="ts">
	import { api, body, type Api } from '../../api/client';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import { settings } from '../config';
	import Enable from '../fields/Enable.svelte';
	import Excerpt from '../Excerpt.svelte';
	import Row from '../fields/Row.svelte';
	import Item from '../Item.svelte';
	import { byName } from '../place';
	import Section from '../Section.svelte';
	import { stateOf, type Server } from './servers';
	import SignIn from './SignIn.svelte';

	let { server }: { server: Server } = $props();
	const it = $derived(byName(server.name));
	const off = $derived(server.state === 'disabled');
	let inventory = $state<Api<'Inventory'>>();
	let page = $state('');

	const list = async () => (inventory = await body(api.POST('/api/mcp/servers/{name}/inventory', it)));
	const signIn = async () => (page = (await body(api.POST('/api/mcp/servers/{name}/login', it))).url);

	async function reconnect() {
		await api.POST('/api/mcp/servers/{name}/reconnect', it);
		await list();
	}
</script>

<Section>
	<Item title={t('Status')} problem={server.error}>
		{#snippet badges()}<Badge tone={stateOf(server).tone}>{stateOf(server).label}</Badge>{/snippet}
		{#snippet actions()}<Enable
				name={server.name}
				disabled={settings().at('mcp').at(server.name).at('disabled')}
			/>{/snippet}
	</Item>
	{#if !off}
		<Row label={t('Connection')} help={t('Starts it afresh, and lists what it offers.')}>
			<Button onclick={reconnect}>{server.state === 'stopped' ? t('Connect') : t('Reconnect')}</Button>
		</Row>
	{/if}
	{#if server.signed_in}
		<Row label={t('Account')} help={t('You are signed in. Signing out forgets the tokens.')}>
			{#if server.state === 'needs_sign_in'}<Button onclick={signIn}>{t('Sign in')}</Button>{/if}
			<Button onclick={() => api.DELETE('/api/mcp/servers/{name}/login', it)}>{t('Sign out')}</Button>
		</Row>
	{:else if server.settings.url && !off}
		<Row label={t('Account')} help={t('For a service that uses OAuth.')}>
			<Button kind={server.state === 'needs_sign_in' ? 'primary' : 'normal'} onclick={signIn}>{t('Sign in')}</Button>
		</Row>
	{/if}
	{#if server.stderr}
		<Item title={t('What it last printed')}><Excerpt text={server.stderr} /></Item>
	{/if}
</Section>

{#if inventory && !off}
	<Section title={t('What it offers')}>
		{#each inventory.tools ?? [] as { name, description, problem }, index (index)}
			<Item title={name} detail={problem ?? description}>
				{#snippet badges()}{#if problem}<Badge tone="warn">{t('Not in use')}</Badge>{/if}{/snippet}
			</Item>
		{:else}
			<Empty title={t('It has no tools')} />
		{/each}
		{#each inventory.resources ?? [] as { name, uri }, index (index)}
			<Item title={name} detail={uri}>{#snippet badges()}<Badge>{t('Resource')}</Badge>{/snippet}</Item>
		{/each}
		{#each inventory.prompts ?? [] as { name, description }, index (index)}
			<Item title={name} detail={description}>{#snippet badges()}<Badge>{t('Prompt')}</Badge>{/snippet}</Item>
		{/each}
	</Section>
{:else if server.state === 'ready'}
	<Section>
		<Row label={t('What it offers')} help={t('Tools in use: {count}', { count: server.tools })}>
			<Button onclick={list}>{t('List them')}</Button>
		</Row>
	</Section>
{/if}

{#if page}<SignIn name={server.name} {page} onclose={() => (page = '')} />{/if}
