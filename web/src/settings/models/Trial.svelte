<!-- @component Sends a provider's model a tiny request, and says how that went. -->
<script lang="ts">
	import { api, body, type Api } from '../../api/client';
	import { setup } from '../../api/shared';
	import { duration } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Notice from '../../ui/Notice.svelte';
	import Row from '../fields/Row.svelte';
	import ModelSelect from './ModelSelect.svelte';
	import { modelsOf } from './offered.svelte';

	/** With a model, there is no other to choose. */
	let { provider, only }: { provider: string; only?: string } = $props();
	let chosen = $state('');
	let trial = $state<Api<'Trial'> & { name: string }>();

	const usual = $derived(
		setup.value?.model.startsWith(`${provider}/`)
			? setup.value.model.slice(provider.length + 1)
			: setup.value?.presets.find(({ name }) => name === provider)?.default_model,
	);
	const model = $derived(only ?? (chosen || usual || modelsOf(provider)[0] || ''));

	async function test() {
		trial = undefined;
		const name = `${provider}/${model}`;
		trial = { name, ...(await body(api.POST('/api/setup/test', { body: { provider, model } }))) };
	}
</script>

<div>
	<Row
		label={only ? t('Test the default model') : t('Test a model')}
		help={t('Sends one tiny request, and changes nothing.')}
	>
		{#snippet children(control)}
			{#if !only}<ModelSelect
					{...control}
					names={modelsOf(provider)}
					value={model}
					example="qwen3"
					choose={(name) => (chosen = name)}
				/>{/if}
			<Button disabled={!model} onclick={test}>{t('Test')}</Button>
		{/snippet}
	</Row>
	<div role="status">
		{#if trial?.name === `${provider}/${model}`}
			<div class="outcome">
				<Notice tone={trial.error ? 'bad' : 'good'}>
					{trial.error ?? t('{name} answered in {time}.', { name: trial.name, time: duration(trial.milliseconds) })}
				</Notice>
			</div>
		{/if}
	</div>
</div>

<style>
	.outcome {
		padding: 0 16px 12px;
	}
</style>
