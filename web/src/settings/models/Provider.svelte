<script lang="ts">
	import { Problem, type Api } from '../../api/client';
	import { go } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import { setup } from '../../setup/options';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import { settings } from '../config';
	import ChoiceField from '../fields/ChoiceField.svelte';
	import FlagField from '../fields/FlagField.svelte';
	import KeyField from '../fields/KeyField.svelte';
	import ListField from '../fields/ListField.svelte';
	import NumberField from '../fields/NumberField.svelte';
	import PairsField from '../fields/PairsField.svelte';
	import TextField from '../fields/TextField.svelte';
	import Missing from '../Missing.svelte';
	import Page from '../Page.svelte';
	import { settingsPath } from '../place';
	import Section from '../Section.svelte';
	import Prices from './Prices.svelte';
	import { protocols } from './protocols';
	import Rules from './Rules.svelte';
	import Trial from './Trial.svelte';

	let { name, preset }: { name: string; preset?: Api<'Preset'> } = $props();
	const table = $derived(settings().at('providers').at(name));
	const presets = $derived(setup.value?.presets.map(({ name, title }) => ({ value: name, label: title })) ?? []);
	const back = settingsPath('models');

	async function remove() {
		const text = t('Its settings are lost. Its key stays under Secrets until you delete it there.');
		if (!(await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))) return;
		await table.save(undefined).catch((failure: unknown) => {
			// The server's words would be of the config that this would leave, in which the provider is unknown.
			const inUse = failure instanceof Problem && failure.status === 422;
			throw inUse ? new Error(t('A setting still names one of its models. Choose another there first.')) : failure;
		});
		go(back);
	}
</script>

{#if table.value || preset}
	<Page
		title={preset?.title ?? name}
		help={t('Its models are named {name}/…', { name })}
		back={{ href: back, label: t('Models') }}
	>
		{#snippet actions()}{#if table.value}<Button onclick={remove}>{t('Remove')}</Button>{/if}{/snippet}
		<Section>
			<TextField
				setting={table.at('base_url')}
				label={t('Base URL')}
				help={t('Up to and including any /v1. The key is sent there.')}
				placeholder={preset?.base_url}
			/>
			<KeyField
				setting={table.at('api_key')}
				label={t('API key')}
				help={t('The key itself, or env:NAME for a variable. It is never shown here.')}
			/>
			<ChoiceField
				setting={table.at('api')}
				label={t('Protocol')}
				help={t('The API that the server speaks.')}
				options={protocols}
				unset={t('Automatic')}
			/>
			<Trial provider={name} />
		</Section>
		<Section title={t('Its models')} help={t('Needed only where Keel’s catalogue lacks them, or is wrong.')}>
			<NumberField
				setting={table.at('context_window')}
				label={t('Context window')}
				help={t('In tokens. A chat is summarised before it outgrows this.')}
			/>
			<NumberField
				setting={table.at('max_output')}
				label={t('Longest reply')}
				help={t('In tokens, reasoning included.')}
			/>
			<FlagField
				setting={table.at('vision')}
				label={t('Reads images')}
				help={t('If not, an image is replaced by a short note.')}
				unset={t('Automatic')}
			/>
		</Section>
		<Prices provider={name} setting={table.at('models')} />
		<Section folded title={t('Advanced')} help={t('More keys, headers, the timeout and the preset.')}>
			<ListField
				setting={table.at('api_keys')}
				type="password"
				label={t('More keys')}
				help={t('Used in turn when a key is refused, limited or spent.')}
			/>
			<PairsField
				setting={table.at('headers')}
				between=": "
				example="X-Team: blue"
				label={t('Headers')}
				help={t('Sent with every request. A value can be env:NAME or secret:NAME.')}
			/>
			<NumberField
				setting={table.at('idle_timeout')}
				label={t('Idle timeout')}
				help={t('Seconds that a reply may go without growing.')}
			/>
			<ChoiceField
				setting={table.at('preset')}
				label={t('Preset')}
				help={t('The known service that its defaults come from.')}
				options={presets}
				unset={t('Automatic')}
			/>
		</Section>
		<Section folded title={t('Protocol rules')} help={t('For a server that speaks its protocol in a way of its own.')}>
			<Rules setting={table.at('rules')} />
		</Section>
	</Page>
{:else if setup.value}
	<Missing {name} {back} />
{/if}
