<!-- @component The engines of one route, in order, each with its test. -->
<script lang="ts">
	import { api, body, type Api } from '../../api/client';
	import { duration } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Notice from '../../ui/Notice.svelte';
	import { settings } from '../config';
	import Lines from '../fields/Lines.svelte';
	import { append } from '../fields/lists';
	import Row, { type Words } from '../fields/Row.svelte';
	import { Saving } from '../fields/saving.svelte';
	import ModelSelect from '../models/ModelSelect.svelte';
	import { modelNames } from '../models/offered.svelte';

	let { route, example, ...words }: Words & { route: Api<'EngineTest'>['route']; example: string } = $props();
	const saving = new Saving();
	const trials = $state<Record<string, Api<'Trial'> | undefined>>({});

	const setting = $derived(settings().at('routes').at(route));
	const names = $derived(modelNames().filter((name) => !setting.value?.includes(name)));
	const choose = (name: string) => setting.value?.includes(name) || saving.run(() => append(setting, name));

	async function test(engine: string) {
		trials[engine] = undefined;
		trials[engine] = await body(api.POST('/api/media/test', { body: { route, engine } }));
	}
</script>

<Row {...words} {saving} key={setting.key} stacked>
	{#snippet children(control)}
		<Lines list={setting} ordered>
			{#snippet actions(name)}
				<Button small kind="quiet" aria-label={t('Test {name}', { name })} onclick={() => test(name)}>
					{t('Test')}
				</Button>
			{/snippet}
		</Lines>
		<ModelSelect {...control} {names} value="" unset={t('Add an engine…')} {example} {choose} />
		<div role="status">
			{#each new Set(setting.value) as name (name)}
				{const trial = $derived(trials[name])}
				{#if trial}
					<Notice tone={trial.error ? 'bad' : 'good'}>
						{trial.error
							? `${name}: ${trial.error}`
							: t('{name} answered in {time}.', { name, time: duration(trial.milliseconds) })}
					</Notice>
				{/if}
			{/each}
		</div>
	{/snippet}
</Row>

<style>
	div {
		display: grid;
		gap: 4px;
		width: 100%;

		&:not(:has(> :global(*))) {
			margin-top: -8px;
		}
	}
</style>
