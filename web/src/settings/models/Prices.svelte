<script lang="ts">
	import Trash from '@lucide/svelte/icons/trash';
	import { t } from '../../lang/lang.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import { toast } from '../../ui/toast.svelte';
	import type { Table } from '../config';
	import NumberField from '../fields/NumberField.svelte';
	import Row from '../fields/Row.svelte';
	import { Saving } from '../fields/saving.svelte';
	import type { Setting } from '../fields/setting';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';
	import ModelSelect from './ModelSelect.svelte';
	import { modelsOf } from './offered.svelte';

	let { provider, setting }: { provider: string; setting: Setting<NonNullable<Table<'providers'>['models']>> } =
		$props();
	const saving = new Saving();
	const listed = $derived(Object.keys(setting.value ?? {}));
	const choose = (name: string) => saving.run(() => setting.at(name).update((old) => old ?? {}));

	async function remove(name: string) {
		const { value, save } = setting.at(name);
		await save(undefined);
		toast(t('Removed.'), { action: { label: t('Undo'), run: () => save(value) } });
	}
</script>

<Section
	folded
	title={t('Prices and windows')}
	help={t('For single models. Prices are in US dollars for a million tokens.')}
>
	{#each listed as name (name)}
		{const model = $derived(setting.at(name))}
		<Item title={name}>
			{#snippet actions()}<IconButton small icon={Trash} label={t('Remove')} onclick={() => remove(name)} />{/snippet}
			<NumberField
				setting={model.at('context_window')}
				label={t('Context window')}
				help={t('In tokens. It outranks the provider’s.')}
			/>
			<NumberField setting={model.at('input')} label={t('Input price')} help={t('For what is sent to the model.')} />
			<NumberField setting={model.at('output')} label={t('Output price')} help={t('For its replies and reasoning.')} />
			<NumberField
				setting={model.at('cache_read')}
				label={t('Cache read price')}
				help={t('The input price, unless you give one.')}
			/>
			<NumberField
				setting={model.at('cache_write')}
				label={t('Cache write price')}
				help={t('The input price, unless you give one.')}
			/>
			<NumberField
				setting={model.at('per_request')}
				label={t('Price of a request')}
				help={t('In US dollars, as for each picture. 0 says that the model is free.')}
			/>
		</Item>
	{/each}
	<Row label={t('Add a model')} help={t('Then open it to give its figures.')} {saving}>
		{#snippet children(control)}
			<ModelSelect
				{...control}
				names={modelsOf(provider).filter((name) => !listed.includes(name))}
				value=""
				example="qwen3"
				{choose}
			/>
		{/snippet}
	</Row>
</Section>
