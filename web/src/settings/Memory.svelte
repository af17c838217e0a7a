<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { settings } from './config';
	import ChoiceField from './fields/ChoiceField.svelte';
	import NumberField from './fields/NumberField.svelte';
	import SwitchField from './fields/SwitchField.svelte';
	import ModelField from './models/ModelField.svelte';
	import Page from './Page.svelte';
	import { projectsQuery } from './queries';
	import Section from './Section.svelte';

	const projects = projectsQuery();
	const memory = $derived(settings().at('memory'));
	const digest = $derived(memory.at('digest'));

	const places = $derived.by(() => {
		const known = (projects.value ?? []).map(({ id, name }) => ({ value: id, label: name }));
		const lost = projects.value && digest.value && !known.some(({ value }) => value === digest.value);
		return lost ? [...known, { value: digest.value ?? '', label: t('A project that was removed') }] : known;
	});
</script>

<Page title={t('Memory and search')} help={t('How Keel learns from your chats, and how much of that a turn is given.')}>
	{#snippet actions()}<Button href="/memory">{t('See the memories')}</Button>{/snippet}
	<Section>
		<NumberField
			setting={memory.at('recall_tokens')}
			label={t('Tokens of memories a turn')}
			help={t('For those that bear on the message. Pinned ones come on top.')}
		/>
	</Section>
	<Section title={t('Reflection')} help={t('It uses the model for titles and summaries.')}>
		<SwitchField
			setting={memory.at('reflect')}
			label={t('Propose memories')}
			help={t('Keel looks back on a chat once that has rested, and once a day.')}
		/>
		<NumberField
			setting={memory.at('idle_minutes')}
			label={t('Minutes of rest')}
			help={t('How long after its last turn a chat is looked back on.')}
		/>
		<SwitchField
			setting={memory.at('auto_keep')}
			label={t('Keep without review')}
			help={t(
				'Only what comes from your own words. Whatever may come from a file, a page or a tool still waits for you.',
			)}
		/>
		<ChoiceField
			setting={digest}
			options={places}
			unset={t('None')}
			label={t('Project for the daily digest')}
			help={t('A summary of each day’s chats is written into its folder.')}
		/>
	</Section>
	<Section title={t('Search')}>
		<ModelField
			setting={settings().at('routes').at('embeddings')}
			label={t('Model for embeddings')}
			help={t('With one, a search goes by meaning too. It is sent every message that can be searched.')}
			unset={t('None')}
		/>
	</Section>
</Page>
