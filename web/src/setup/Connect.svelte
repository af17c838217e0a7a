<!-- @component Takes what one provider needs. The server saves it only once the model has answered. -->
<script lang="ts">
	import ArrowLeft from '@lucide/svelte/icons/arrow-left';
	import { untrack } from 'svelte';
	import { api, body, type Api } from '../api/client';
	import { language, t } from '../lang/lang.svelte';
	import { settings } from '../settings/config';
	import Entry from '../settings/fields/Entry.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import { freeName } from '../settings/fields/names';
	import { Saving } from '../settings/fields/saving.svelte';
	import { same } from '../settings/fields/setting';
	import ModelSelect from '../settings/models/ModelSelect.svelte';
	import { protocols, type Protocol } from '../settings/models/protocols';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import { setup } from './options';
	import { beginSignIn } from './signin';

	interface Props {
		preset?: Api<'Preset'>;
		/** Its models, if it has been found running. */
		found?: Api<'Offered'>;
		done: (options: Api<'Options'>, news: string) => void;
		onback: () => void;
	}

	let { preset, found, done, onback }: Props = $props();

	const tableOf = (name: string) => settings().value?.providers?.[name];
	const isTaken = (name: string) => tableOf(name) || setup.value?.presets.some((known) => known.name === name);
	const knownAddress = untrack(() => (preset ? (tableOf(preset.name)?.base_url ?? preset.base_url) : ''));
	const form = $state({
		name: freeName('custom', isTaken),
		address: knownAddress,
		key: '',
		api: 'openai' as Protocol,
		model: '',
	});
	let offered = $derived(found);
	const model = $derived(form.model || preset?.default_model || offered?.usual || '');
	const saving = new Saving();

	const connection = (): Api<'Connection'> => ({
		provider: preset?.name ?? form.name,
		api: preset ? undefined : form.api,
		base_url: form.address === knownAddress ? undefined : form.address.trim(),
		api_key: form.key.trim() || undefined,
	});

	async function list() {
		const asked = connection();
		const answer = await body(api.POST('/api/setup/models', { body: asked }));
		if (same(asked, connection())) offered = answer;
	}

	// This waits until a field is left, so that no key goes to half an address. The test reports any failure.
	function onchange() {
		offered = undefined;
		if (form.address) list().catch(() => {});
	}

	/** From here on the server speaks the page's language, in the cause of a failure too. */
	const keepLanguage = () => settings().value?.language ?? settings().at('language').save(language());

	async function connect() {
		if (!preset && isTaken(form.name))
			throw new Error(t('The name {name} is taken. Choose another.', { name: form.name }));
		await keepLanguage();
		if (!model) await list();
		if (!model) throw new Error(t('The server lists no models. Type the name of one.'));
		const choice = { ...connection(), model, keep_default: !!setup.value?.model };
		done(
			await body(api.POST('/api/setup', { body: choice })),
			t('{name} works.', { name: `${choice.provider}/${choice.model}` }),
		);
	}

	async function signIn(provider: string) {
		await keepLanguage();
		await beginSignIn(provider);
	}

	function onsubmit(event: SubmitEvent) {
		event.preventDefault();
		if (!saving.busy) void saving.run(connect);
	}

	const focusFirst = (element: HTMLElement) => element.querySelector<HTMLElement>('input, select')?.focus();
</script>

<form {onsubmit} {@attach focusFirst}>
	<header>
		<IconButton icon={ArrowLeft} label={t('Choose another provider')} onclick={onback} />
		<h2>{preset?.title ?? t('Another server')}</h2>
	</header>
	{#if preset?.sign_in}
		{const { name, title } = $derived(preset)}
		<Button onclick={() => signIn(name)}>{t('Sign in with {name}', { name: title })}</Button>
		<p class="or soft">{t('or paste a key')}</p>
	{/if}
	{#if !preset || (preset.local && !found)}
		<Entry
			label={t('Base URL')}
			help={t('Up to and including any /v1.')}
			example="https://llm.example.com/v1"
			inputmode="url"
			{onchange}
			bind:value={form.address}
		/>
	{/if}
	{#if !found}
		<Entry
			label={t('API key')}
			help={preset && !preset.local
				? t('It is kept on Keel’s machine, and sent only to {name}.', { name: preset.title })
				: t('Leave it empty if the server needs none.')}
			type="password"
			required={false}
			{onchange}
			onpaste={() => preset && !preset.local && setTimeout(onchange)}
			bind:value={form.key}
		/>
	{/if}
	{#if !preset}
		<div class="pair">
			<Labelled label={t('Protocol')}>
				{#snippet children(control)}
					<select {...control} bind:value={form.api} {onchange}>
						{#each protocols as { value, label } (value)}<option {value}>{label}</option>{/each}
					</select>
				{/snippet}
			</Labelled>
			<Entry
				label={t('A name for it')}
				pattern="[A-Za-z0-9_\-]+"
				title={t('Letters, digits and dashes')}
				bind:value={form.name}
			/>
		</div>
	{/if}
	<Labelled label={t('Model')}>
		{#snippet children(control)}
			<ModelSelect
				{...control}
				names={offered?.models ?? []}
				value={model}
				example="qwen3"
				choose={(name) => (form.model = name)}
			/>
		{/snippet}
	</Labelled>
	{#if saving.error && !saving.busy}<Notice tone="bad">{saving.error}</Notice>{/if}
	<Button kind="primary" type="submit" busy={saving.busy}>
		{saving.busy ? t('Testing…') : setup.value?.model ? t('Test and add') : t('Test and start')}
	</Button>
</form>

<style>
	form {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 16px;
		padding: 16px 20px 20px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
	}

	header {
		display: flex;
		gap: 4px;
		align-items: center;
		margin-left: -8px;
	}

	h2 {
		font-size: var(--type-lead);
	}

	.or {
		margin-block: -4px;
		font-size: var(--type-small);
		text-align: center;
	}

	.pair {
		display: grid;
		grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr));
		gap: 16px;
	}
</style>
