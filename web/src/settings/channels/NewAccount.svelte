<script lang="ts">
	import type { Query } from '../../api/query.svelte';
	import { go } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import Dialog from '../../ui/Dialog.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import { settings } from '../config';
	import Entry from '../fields/Entry.svelte';
	import { freeName } from '../fields/names';
	import FormDialog from '../FormDialog.svelte';
	import Item from '../Item.svelte';
	import { settingsPath } from '../place';
	import Section from '../Section.svelte';
	import { keysOf, type Guide } from './accounts';
	import Steps from './Steps.svelte';

	let { guides, onclose }: { guides: Query<Guide[]>; onclose: () => void } = $props();
	let chosen = $state.raw<Guide>();
	let typedName = $state('');
	const typed = $state({ token: '', app_token: '', app_id: '', app_secret: '' });
	const tables = $derived(settings().at('channels'));
	const asked = $derived(chosen?.login ? [] : keysOf(chosen));

	function choose(guide: Guide) {
		typedName = freeName(guide.type, (name) => tables.value?.[name]);
		chosen = guide;
	}

	async function add({ type, login }: Guide) {
		const name = typedName.trim();
		if (tables.value?.[name]) throw new Error(t('The name {name} is taken. Choose another.', { name }));
		await tables.at(name).save({ type, ...Object.fromEntries(asked.map(({ key }) => [key, typed[key].trim()])) });
		go(settingsPath('channels', name) + (login ? '#login' : ''));
	}
</script>

{#if chosen}
	{const guide = $derived(chosen)}
	<FormDialog
		wide
		title={t('Connect {platform}', { platform: guide.title })}
		action={guide.login ? t('Show the QR code') : t('Add')}
		submit={() => add(guide)}
		{onclose}
	>
		<Steps steps={guide.steps} />
		{#each asked as { key, label, secret } (key)}
			<Entry {label} type={secret ? 'password' : 'text'} bind:value={typed[key]} />
		{/each}
		<Entry label={t('Name')} help={t('What Keel calls this account.')} bind:value={typedName} />
	</FormDialog>
{:else}
	<Dialog title={t('Add an account')} onclose={() => chosen || onclose()}>
		<Loaded query={guides}>
			{#snippet children(list)}
				<Section>
					{#each list as guide (guide.type)}
						{const labels = $derived(keysOf(guide).map(({ label }) => label))}
						<Item
							title={guide.title}
							detail={guide.login ? t('Scan a QR code') : labels.join(' · ')}
							onopen={() => choose(guide)}
						/>
					{/each}
				</Section>
			{/snippet}
		</Loaded>
	</Dialog>
{/if}
