<script lang="ts">
	import { untrack } from 'svelte';
	import type { Query } from '../../api/query.svelte';
	import { agents, defaultAgent } from '../../api/shared';
	import { go } from '../../frame/route.svelte';
	import { dateTime } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import Notice from '../../ui/Notice.svelte';
	import { settings } from '../config';
	import ChoiceField from '../fields/ChoiceField.svelte';
	import Enable from '../fields/Enable.svelte';
	import KeyField from '../fields/KeyField.svelte';
	import ListField from '../fields/ListField.svelte';
	import NumberField from '../fields/NumberField.svelte';
	import Row from '../fields/Row.svelte';
	import TextField from '../fields/TextField.svelte';
	import Item from '../Item.svelte';
	import Page from '../Page.svelte';
	import { settingsPath } from '../place';
	import Section from '../Section.svelte';
	import { heardOf, keysOf, problemOf, type Account, type Guide } from './accounts';
	import Badges from './Badges.svelte';
	import Deliveries from './Deliveries.svelte';
	import Login from './Login.svelte';
	import Pairings from './Pairings.svelte';
	import Steps from './Steps.svelte';

	let { account, accounts, guides }: { account: Account; accounts: Query<Account[]>; guides: Guide[] } = $props();
	const name = $derived(account.id);
	const table = $derived(settings().at('channels').at(name));
	const guide = $derived(guides.find(({ type }) => type === account.type));
	const back = settingsPath('channels');
	const agentOptions = $derived(agents.value?.map((agent) => ({ value: agent.id, label: nameOf(agent) })) ?? []);
	// It is decided once, or mending a key would fold its field away.
	const folded = untrack(() => !problemOf(account) || guide?.login);

	// A new account asks for its login by the address, which a reload must not repeat.
	let loggingIn = $state(location.hash === '#login');
	history.replaceState(history.state, '', location.pathname);

	async function remove() {
		const text = t('It is disconnected, and its settings are forgotten. Its chats stay in Keel.');
		if (!(await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))) return;
		await table.save(undefined);
		go(back);
	}
</script>

<Page
	title={name}
	help={[guide?.title ?? account.type, account.bot].filter(Boolean).join(' · ')}
	back={{ href: back, label: t('Channels') }}
>
	{#snippet actions()}<Button onclick={remove}>{t('Remove')}</Button>{/snippet}
	{#if account.state === 'online' && !account.owner}
		<Notice tone="accent">{t('Now write to the bot. It answers with a code, which you accept on this page.')}</Notice>
	{/if}
	<Section>
		<Item title={t('Status')} detail={heardOf(account)} problem={problemOf(account)}>
			{#snippet badges()}<Badges {account} />{/snippet}
			{#snippet actions()}<Enable {name} disabled={table.at('disabled')} />{/snippet}
		</Item>
		{#if problemOf(account) && account.heard_at}
			<Item title={t('Last contact')} detail={dateTime(account.heard_at)} />
		{:else if !problemOf(account) && account.error && account.error_at}
			<Item title={t('Last error')} detail="{dateTime(account.error_at)} · {account.error}" />
		{/if}
		{#if guide?.login}
			<Row label={t('Account')} help={t('Scan a QR code with your phone.')}>
				<Button kind={problemOf(account) ? 'primary' : 'normal'} onclick={() => (loggingIn = true)}>
					{t('Sign in')}
				</Button>
			</Row>
		{/if}
		{#if guide}<Item title={t('How to set it up')}><div class="steps"><Steps steps={guide.steps} /></div></Item>{/if}
	</Section>
	<Pairings accounts={[account]} />
	<Deliveries account={name} onchange={accounts.refresh} />
	<Section title={t('Answers')}>
		<ChoiceField
			setting={table.at('agent')}
			options={agentOptions.filter(({ value }) => value !== defaultAgent || table.value?.agent === value)}
			unset={t('Default')}
			label={t('Agent')}
			help={t('Who answers in its new chats.')}
		/>
		<ChoiceField
			setting={table.at('progress')}
			options={[
				{ value: 'off', label: t('Off') },
				{ value: 'brief', label: t('Names of tools') },
				{ value: 'full', label: t('Tools and their details') },
			]}
			unset={t('Default')}
			label={t('Progress')}
			help={t('What a chat shows while the agent works. The default is the names of tools.')}
		/>
	</Section>
	<Section title={t('Who may talk')} help={t('Pairing fills these in. Each is an id on the platform.')}>
		<TextField
			setting={table.at('owner')}
			label={t('Owner')}
			help={t('You. Only the owner has all tools, and can approve.')}
			placeholder={t('Not set')}
		/>
		<ListField setting={table.at('allow')} label={t('Guests')} help={t('People who may write to the bot.')} />
		<ListField
			setting={table.at('groups')}
			label={t('Groups')}
			help={t('Anybody in these may mention the bot, as a guest.')}
		/>
		<ListField
			setting={table.at('guest_tools')}
			example="read"
			label={t('Tools for guests')}
			help={t('Guests and groups get no files, shell or other tools but those listed here.')}
		/>
	</Section>
	<Section {folded} title={t('Connection')} help={t('Keys, addresses and the timeout.')}>
		{#each keysOf(guide) as { key, label, secret } (key)}
			{#if secret}
				<KeyField setting={table.at(key)} {label} help={t('A key that you enter is moved to the secrets.')} />
			{:else}
				<TextField setting={table.at(key)} {label} help={t('As the service issued it.')} />
			{/if}
		{/each}
		<ChoiceField
			setting={table.at('type')}
			options={guides.map(({ type, title }) => ({ value: type, label: title }))}
			unset={t('Same as its name')}
			label={t('Platform')}
			help={t('Its keys are sent to this platform.')}
		/>
		<TextField
			stacked
			setting={table.at('base_url')}
			label={t('Address')}
			help={t('A relay or a server of your own, in place of the platform’s. It is sent the keys.')}
			placeholder={t('Default')}
		/>
		<TextField
			stacked
			setting={table.at('extra_url')}
			label={t('Second address')}
			help={t('The same for its host of media or tokens, if it has one.')}
			placeholder={t('Default')}
		/>
		<NumberField
			setting={table.at('timeout')}
			label={t('Timeout')}
			help={t('Seconds of silence after which Keel connects afresh.')}
		/>
	</Section>
</Page>

{#if loggingIn && guide?.login}
	<Login account={name} platform={guide.title} onclose={() => ((loggingIn = false), accounts.refresh())} />
{/if}

<style>
	.steps {
		padding: 0 16px 16px;
	}
</style>
