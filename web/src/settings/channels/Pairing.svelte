<!-- @component A person or a group that asks to be let in. -->
<script lang="ts">
	import { api, byId, type Api } from '../../api/client';
	import { config } from '../../api/shared';
	import { dateTime } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import Matter from './Matter.svelte';

	let { pairing, onchange }: { pairing: Api<'Pairing'>; onchange: () => unknown } = $props();
	const { code, name, group, account, id, at } = $derived(pairing);
	const owned = $derived(!!config.value?.config.channels?.[account]?.owner);

	async function admit(as: 'owner' | 'guest') {
		await api.POST('/api/pairings/{id}', { ...byId(code), body: { as } });
		await onchange();
	}

	async function makeOwner() {
		const question = {
			title: t('Did the bot give you the code {code}?', { code }),
			text: owned
				? t('Whoever has it takes the present owner’s place, with your files, your tools and your approvals.')
				: t('Whoever has it becomes the owner, with your files, your tools and your approvals.'),
			action: t('Yes, that is me'),
		};
		if (await confirm(question)) await admit('owner');
	}

	async function refuse() {
		await api.DELETE('/api/pairings/{id}', byId(code));
		await onchange();
	}
</script>

<Matter title={code} detail={[name, id, account, dateTime(at)].filter(Boolean).join(' · ')}>
	{#snippet badge()}{#if group}<Badge>{t('Group chat')}</Badge>{/if}{/snippet}
	{#if !group}<Button small onclick={makeOwner}>{t('Accept as owner')}</Button>{/if}
	<Button small onclick={() => admit('guest')}>
		{group ? t('Let its members talk') : t('Accept as guest')}
	</Button>
	<Button small kind="quiet" onclick={refuse}>{t('Turn away')}</Button>
</Matter>
