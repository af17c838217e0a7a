<!-- @component The people and groups that ask to be let in to some accounts. -->
<script lang="ts">
	import { all, api, byId, type Api } from '../../api/client';
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { dateTime } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import Section from '../Section.svelte';
	import type { Account } from './accounts';
	import Matter from './Matter.svelte';

	let { accounts }: { accounts: Account[] } = $props();
	const pairings = polled(new Query(() => all((query) => api.GET('/api/pairings', { params: { query } }))));
	const accountOf = ({ account }: Api<'Pairing'>) => accounts.find(({ id }) => id === account);
	const shown = $derived(pairings.value?.filter(accountOf) ?? []);

	async function admit({ code }: Api<'Pairing'>, as: 'owner' | 'guest') {
		await api.POST('/api/pairings/{id}', { ...byId(code), body: { as } });
		await pairings.refresh();
	}

	async function makeOwner(pairing: Api<'Pairing'>) {
		const question = {
			title: t('Did the bot give you the code {code}?', { code: pairing.code }),
			text: accountOf(pairing)?.owner
				? t('Whoever has it takes the present owner’s place, with your files, your tools and your approvals.')
				: t('Whoever has it becomes the owner, with your files, your tools and your approvals.'),
			action: t('Yes, that is me'),
		};
		if (await confirm(question)) await admit(pairing, 'owner');
	}

	async function refuse({ code }: Api<'Pairing'>) {
		await api.DELETE('/api/pairings/{id}', byId(code));
		await pairings.refresh();
	}
</script>

{#if shown.length > 0}
	<Section
		title={t('Asking to be let in')}
		help={t('A person gets the code from the bot. Go by that, since anybody can take any name.')}
	>
		{#each shown as pairing (pairing.code)}
			{const { code, name, group, account, id, at } = $derived(pairing)}
			<Matter title={code} detail={[name, id, account, dateTime(at)].filter(Boolean).join(' · ')}>
				{#snippet badge()}{#if group}<Badge>{t('Group chat')}</Badge>{/if}{/snippet}
				{#if !group}<Button small onclick={() => makeOwner(pairing)}>{t('Accept as owner')}</Button>{/if}
				<Button small onclick={() => admit(pairing, 'guest')}>
					{group ? t('Let its members talk') : t('Accept as guest')}
				</Button>
				<Button small kind="quiet" onclick={() => refuse(pairing)}>{t('Turn away')}</Button>
			</Matter>
		{/each}
	</Section>
{/if}
