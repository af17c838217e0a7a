<!-- @component Sends a provider's model a tiny request, and says how that went. -->
<script lang="ts">
	import { api, body } from '../../api/client';
	import { duration } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import { setup } from '../../setup/options';
	import TestRow from '../fields/TestRow.svelte';
	import ModelSelect from './ModelSelect.svelte';
	import { modelsOf } from './offered.svelte';

	/** With a model, there is no other to choose. */
	let { provider, only }: { provider: string; only?: string } = $props();
	let chosen = $state('');

	const usual = $derived(
		setup.value?.model.startsWith(`${provider}/`)
			? setup.value.model.slice(provider.length + 1)
			: setup.value?.presets.find(({ name }) => name === provider)?.default_model,
	);
	const model = $derived(only ?? (chosen || usual || modelsOf(provider)[0] || ''));

	async function test() {
		const name = `${provider}/${model}`;
		const { error, milliseconds } = await body(api.POST('/api/setup/test', { body: { provider, model } }));
		return { error, success: t('{name} answered in {time}.', { name, time: duration(milliseconds) }) };
	}
</script>

<TestRow
	label={only ? t('Test the default model') : t('Test a model')}
	help={t('Sends one tiny request, and changes nothing.')}
	subject={model && `${provider}/${model}`}
	{test}
>
	{#snippet children(control)}
		{#if !only}<ModelSelect
				{...control}
				names={modelsOf(provider)}
				value={model}
				example="qwen3"
				choose={(name) => (chosen = name)}
			/>{/if}
	{/snippet}
</TestRow>
