<script lang="ts">
	import { api, body, type Api } from '../../api/client';
	import { dateTime } from '../../lang/format';
	import { forgetDrafts } from '../../composer/draft.svelte';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import CopyButton from '../../ui/CopyButton.svelte';
	import Row from '../fields/Row.svelte';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';

	let link = $state<Api<'Link'>>();

	async function signOut(route: '/api/sign-in' | '/api/sign-ins', title: string) {
		const text = t('To sign in again you need a new link, from “keel link” on the machine where Keel runs.');
		if (!(await confirm({ title, text, action: t('Sign out') }))) return;
		await api.DELETE(route);
		forgetDrafts();
		location.replace('/sign-in');
	}
</script>

<Section title={t('Devices')}>
	<Row
		label={t('Another device')}
		help={t('A link signs one browser in. The device must be able to reach its address.')}
	>
		<Button onclick={async () => (link = await body(api.POST('/api/sign-in/links')))}>{t('Make a link')}</Button>
	</Row>
	{#if link}
		{const { url, expires_at } = $derived(link)}
		<Item title={url} detail={t('It works once, until {time}.', { time: dateTime(expires_at) })}>
			{#snippet actions()}<CopyButton text={url} />{/snippet}
		</Item>
	{/if}
	<Row label={t('This browser')} help={t('Other browsers stay signed in.')}>
		<Button onclick={() => signOut('/api/sign-in', t('Sign this browser out?'))}>{t('Sign out')}</Button>
	</Row>
	<Row label={t('Every browser')} help={t('Ends every sign-in and every unused link. The API token keeps working.')}>
		<Button onclick={() => signOut('/api/sign-ins', t('Sign every browser out?'))}>{t('Sign out everywhere')}</Button>
	</Row>
</Section>
