<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import { go, route } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import { setup } from '../../setup/options';
	import Providers from '../../setup/Providers.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import { settings } from '../config';
	import Item from '../Item.svelte';
	import Page from '../Page.svelte';
	import { settingsPath, subject } from '../place';
	import Section from '../Section.svelte';
	import Fallbacks from './Fallbacks.svelte';
	import ModelField from './ModelField.svelte';
	import { modelNames, troubleWith } from './offered.svelte';
	import Provider from './Provider.svelte';
	import ThinkingField from './ThinkingField.svelte';
	import Trial from './Trial.svelte';

	const all = $derived(settings());
	const tables = $derived(all.value?.providers ?? {});
	const [provider = '', ...model] = $derived((all.value?.model ?? all.usual?.model ?? '').split('/'));
	const preset = (name: string) => setup.value?.presets.find((each) => each.name === name);
	// A preset works with no table, if its key is in the environment.
	const names = $derived(
		new Set([
			...Object.keys(tables),
			...[provider, ...modelNames().map((name) => name.replace(/\/.*/, ''))].filter(preset),
		]),
	);
</script>

{#if subject()}
	<Provider name={subject()} preset={preset(subject())} />
{:else if route.query.has('add')}
	<Page
		title={t('Add a provider')}
		help={t('It is tested before it is saved. Your default model stays as it is.')}
		back={{ href: settingsPath('models'), label: t('Models') }}
	>
		<Providers ondone={() => go(settingsPath('models'), { replace: true })} />
	</Page>
{:else}
	<Page title={t('Models')} help={t('What answers, unless an agent, a project or a chat has its own choice.')}>
		<Section>
			<ModelField
				setting={all.at('model')}
				label={t('Default model')}
				help={t('A chat with a model of its own keeps that.')}
				unset={all.usual?.model && t('{name}, from the environment', { name: all.usual.model })}
			/>
			<ThinkingField setting={all.at('thinking')} unset={t('The provider decides')} />
			<Fallbacks setting={all.at('fallback')} />
			{#if provider}<Trial {provider} only={model.join('/')} />{/if}
		</Section>
		<Section title={t('Providers')}>
			{#snippet actions()}<Button small icon={Plus} href="{settingsPath('models')}?add">
					{t('Add a provider')}
				</Button>{/snippet}
			{#each names as name (name)}
				<Item
					title={preset(name)?.title ?? name}
					detail={tables[name]?.base_url ?? preset(name)?.base_url}
					problem={troubleWith(name)}
					href={settingsPath('models', name)}
				>
					{#snippet badges()}{#if name === provider}<Badge tone="accent">{t('Default')}</Badge>{/if}{/snippet}
				</Item>
			{:else}
				<Empty title={t('No providers yet')} help={t('Add one to use its models.')} />
			{/each}
		</Section>
		<Section title={t('Special tasks')}>
			<ModelField
				setting={all.at('routes').at('helper')}
				label={t('Model for titles and summaries')}
				help={t('A cheap, quick one will do.')}
				unset={t('The chat’s own')}
			/>
		</Section>
	</Page>
{/if}
