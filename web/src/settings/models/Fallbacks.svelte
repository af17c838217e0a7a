<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import Lines from '../fields/Lines.svelte';
	import { append } from '../fields/lists';
	import Row from '../fields/Row.svelte';
	import { Saving } from '../fields/saving.svelte';
	import type { Setting } from '../fields/setting';
	import ModelSelect from './ModelSelect.svelte';
	import { modelNames } from './offered.svelte';

	let { setting }: { setting: Setting<string[]> } = $props();
	const saving = new Saving();
	const names = $derived(modelNames().filter((name) => !setting.value?.includes(name)));
	const choose = (name: string) => saving.run(() => append(setting, name));
</script>

<Row
	label={t('Fallbacks')}
	help={t('Tried in this order when a chat’s model fails.')}
	{saving}
	key={setting.key}
	stacked={!!setting.value}
>
	{#snippet children(control)}
		<Lines list={setting} ordered />
		<ModelSelect {...control} {names} value="" unset={t('Add a fallback…')} example="provider/model" {choose} />
	{/snippet}
</Row>
