<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { settings } from './config';
	import NumberField from './fields/NumberField.svelte';
	import SwitchField from './fields/SwitchField.svelte';
	import Page from './Page.svelte';
	import Section from './Section.svelte';

	const desktop = $derived(settings().at('desktop'));
</script>

<Page
	title={t('Desktop tools')}
	help={t('The agent can read and work the windows of other programs, on the Linux desktop where Keel runs.')}
>
	<Section
		title={t('Other programs’ windows')}
		help={t('You approve each window, in every mode, and each use of the real mouse or keyboard.')}
	>
		<SwitchField
			setting={desktop.at('tools')}
			label={t('Offer the desktop tools')}
			help={t('Programs act outside the sandbox. The Doctor page says what this desktop lacks.')}
		/>
		<NumberField
			setting={desktop.at('grant_minutes')}
			label={t('Minutes that an approval holds')}
			help={t('For one window in one chat. Stopping a run ends it at once.')}
		/>
	</Section>
</Page>
