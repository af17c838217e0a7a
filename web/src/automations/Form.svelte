<!-- @component Makes an automation, or edits one. The server judges it, and says what is wrong. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { api, body, byId } from '../api/client';
	import Fold from '../chat/Fold.svelte';
	import { go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import Tick from '../settings/fields/Tick.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Notice from '../ui/Notice.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import { chatsQuery } from './actions';
	import { draftOf, keepsTimes, recipeOf } from './draft';
	import Forecast from './Forecast.svelte';
	import More from './More.svelte';
	import Select from './Select.svelte';
	import Timetable from './Timetable.svelte';
	import { isFilled, whenOf } from './timing';
	import { automationPath, destinationOf, nextOf, type Automation } from './words';

	/** The project is that of a new one. */
	let { automation, project, onclose }: { automation?: Automation; project?: string; onclose: () => void } = $props();

	const old = untrack(() => automation);
	let draft = $state({ ...draftOf(old), ...untrack(() => project && { project_id: project, work: 'agent' as const }) });

	const chats = chatsQuery();
	const addresses = $derived(['web', ...(chats.value ?? []).map(({ address }) => address), old?.to ?? 'web']);
	const works = $derived([
		{ value: 'text' as const, label: t('Send a message') },
		{ value: 'agent' as const, label: t('Run an agent') },
	]);

	async function save() {
		const recipe = recipeOf(draft, old);
		if (old) await api.PUT('/api/automations/{id}', { ...byId(old.id), body: recipe });
		else go(automationPath((await body(api.POST('/api/automations', { body: recipe }))).id), { replace: true });
	}
</script>

<FormDialog
	wide
	title={old ? t('Edit the automation') : t('New automation')}
	action={old ? t('Save') : t('Create')}
	submit={save}
	{onclose}
>
	<Entry label={t('Name')} example={t('Morning news')} maxlength={200} bind:value={draft.name} />

	<Timetable bind:timing={draft.timing} />
	{#if draft.timing.repeat === 'webhook'}
		<Notice>{t('Once it is saved, its page has the address to call and the secret to sign with.')}</Notice>
	{:else if old && keepsTimes(draft, old)}
		<Notice>
			<strong>{old.words}</strong>
			<p class="soft">{nextOf(old)}</p>
		</Notice>
	{:else if isFilled(draft.timing)}
		<Forecast when={whenOf(draft.timing)} />
	{/if}

	<div><Segmented label={t('What it does')} options={works} bind:value={draft.work} /></div>
	{#if draft.work === 'text'}
		<Entry
			label={t('Message')}
			help={t('It is sent exactly as written, and costs nothing.')}
			example={t('Water the plants')}
			rows={3}
			bind:value={draft.words}
		/>
	{:else}
		<Entry
			label={t('Instructions')}
			help={t('The agent starts afresh each time, so say all that it needs to know. Its answer is sent.')}
			example={t('Read the headlines on example.com, and sum them up in five lines.')}
			rows={3}
			bind:value={draft.words}
		/>
		<Tick label={t('Only when there is something to say')} bind:checked={draft.quiet} />
	{/if}
	{#if draft.work === 'agent' && draft.quiet}{@render check()}{/if}

	<Select
		label={t('Deliver to')}
		options={addresses.map((address) => [address, destinationOf(address, chats.value)])}
		bind:value={draft.to}
	/>

	<Fold usually={!!old?.check && !old.quiet}>
		{#snippet line()}{t('More')}{/snippet}
		<More bind:draft dir={old?.dir}>
			{#if draft.work === 'text' || !draft.quiet}{@render check()}{/if}
		</More>
	</Fold>
</FormDialog>

{#snippet check()}
	<Entry
		label={t('Check first')}
		help={t(
			'Optional. A command that runs before the rest, which is skipped if it exits with 1 or prints what it did last time.',
		)}
		example="ls inbox"
		rows={1}
		required={false}
		bind:value={draft.check}
	/>
{/snippet}
