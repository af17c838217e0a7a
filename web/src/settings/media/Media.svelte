<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import { settings } from '../config';
	import PairsField from '../fields/PairsField.svelte';
	import Page from '../Page.svelte';
	import Section from '../Section.svelte';
	import Engines from './Engines.svelte';

	const routes = $derived(settings().at('routes'));
</script>

<Page
	title={t('Images and voice')}
	help={t(
		'Each list is tried in order, until an engine succeeds. A test makes one real request, which may cost money.',
	)}
>
	<Section title={t('Images')}>
		<Engines
			route="vision"
			label={t('Looking at images')}
			help={t('Answers the questions of a chat’s model that cannot see them.')}
			example="openai/gpt-5"
		/>
		<Engines
			route="image"
			label={t('Making and editing images')}
			help={t('An image model of Gemini, or of an OpenAI-compatible provider.')}
			example="openai/gpt-image-2"
		/>
	</Section>
	<Section title={t('Voice')}>
		<Engines
			route="transcription"
			label={t('Speech to text')}
			help={t('For voice messages, audio files and the microphone.')}
			example="openai/gpt-4o-transcribe"
		/>
		<Engines
			route="speech"
			label={t('Text to speech')}
			help={t('For spoken files, and for reading answers aloud.')}
			example="openai/gpt-4o-mini-tts"
		/>
		<PairsField
			setting={routes.at('voices')}
			label={t('Voices')}
			help={t('An engine with none speaks as alloy, or on Gemini as Kore.')}
			between="="
			example="openai/gpt-4o-mini-tts=nova"
		/>
	</Section>
</Page>
