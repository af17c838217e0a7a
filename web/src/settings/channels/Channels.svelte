<script lang="ts">
	import MessagesSquare from '@lucide/svelte/icons/messages-square';
	import Plus from '@lucide/svelte/icons/plus';
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import { settings } from '../config';
	import Enable from '../fields/Enable.svelte';
	import Item from '../Item.svelte';
	import Missing from '../Missing.svelte';
	import Page from '../Page.svelte';
	import { settingsPath, subject } from '../place';
	import Section from '../Section.svelte';
	import Account from './Account.svelte';
	import { heardOf, listAccounts, listGuides, problemOf } from './accounts';
	import Badges from './Badges.svelte';
	import Deliveries from './Deliveries.svelte';
	import NewAccount from './NewAccount.svelte';
	import Pairings from './Pairings.svelte';

	const name = subject();
	const accounts = polled(new Query(listAccounts, 'settings'));
	// The steps are in the server's language, which is a setting.
	const guides = new Query(listGuides, 'settings');
	let adding = $state(false);

	const titleOf = (type: string) => guides.value?.find((guide) => guide.type === type)?.title ?? type;
</script>

{#if name}
	<Loaded query={accounts}>
		{#snippet children(list)}
			{const account = $derived(list.find(({ id }) => id === name))}
			{#if account}
				<Loaded query={guides}>
					{#snippet children(all)}<Account {account} {accounts} guides={all} />{/snippet}
				</Loaded>
			{:else}
				<Missing {name} back={settingsPath('channels')} />
			{/if}
		{/snippet}
	</Loaded>
{:else}
	<Page title={t('Channels')} help={t('Talk to your agents from the chat apps on your phone.')}>
		{#snippet actions()}<Button icon={Plus} onclick={() => (adding = true)}>{t('Add an account')}</Button>{/snippet}
		<Loaded query={accounts}>
			{#snippet children(list)}
				<Section>
					{#each list as account (account.id)}
						<Item
							title={account.id}
							detail={[titleOf(account.type), account.bot, heardOf(account)].filter(Boolean).join(' · ')}
							problem={problemOf(account)}
							href={settingsPath('channels', account.id)}
						>
							{#snippet badges()}<Badges {account} />{/snippet}
							{#snippet actions()}
								<Enable name={account.id} disabled={settings().at('channels').at(account.id).at('disabled')} />
							{/snippet}
						</Item>
					{:else}
						<Empty
							icon={MessagesSquare}
							title={t('No accounts yet')}
							help={t('Add one, and Keel shows each step. It needs no public address.')}
						/>
					{/each}
				</Section>
				<Pairings accounts={list} />
				<Deliveries onchange={accounts.refresh} />
			{/snippet}
		</Loaded>
	</Page>
{/if}

{#if adding}<NewAccount {guides} onclose={() => (adding = false)} />{/if}
