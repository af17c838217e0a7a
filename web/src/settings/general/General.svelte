<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import { windowKey } from '../../native/key';
	import LoginRow from '../../native/LoginRow.svelte';
	import NotifyRow from '../../notify/NotifyRow.svelte';
	import { scheme, schemes } from '../../theme/theme.svelte';
	import Segmented from '../../ui/Segmented.svelte';
	import { settings } from '../config';
	import ListField from '../fields/ListField.svelte';
	import Row from '../fields/Row.svelte';
	import SwitchField from '../fields/SwitchField.svelte';
	import TextField from '../fields/TextField.svelte';
	import Page from '../Page.svelte';
	import Section from '../Section.svelte';
	import Language from './Language.svelte';
	import SignIns from './SignIns.svelte';
	import Themes from './Themes.svelte';

	const all = $derived(settings());
</script>

<Page title={t('General')} help={t('Changes are saved as you make them.')}>
	<Section>
		<Row label={t('Language')} help={t('For this app, the terminal and all of Keel’s own messages.')} key="language">
			<Language />
		</Row>
		<Row label={t('Appearance')} help={t('On this device. Automatic follows the system.')}>
			<Segmented label={t('Appearance')} options={schemes()} bind:value={scheme.value} />
		</Row>
		<Row label={t('Theme')} help={t('The colours on this device.')}><Themes /></Row>
		{#if windowKey()}<LoginRow />{:else}<NotifyRow />{/if}
		<SwitchField
			setting={all.at('titles')}
			label={t('Name chats automatically')}
			help={t('A model gives each new chat a title, with one small request.')}
		/>
	</Section>
	<SignIns />
	<Section title={t('Network')}>
		<TextField
			setting={all.at('listen')}
			label={t('Listen on')}
			help={t('The host and port that Keel serves. It applies after a restart.')}
		/>
		<TextField
			setting={all.at('public_url')}
			label={t('Public URL')}
			help={t('The address that browsers use, if Keel is behind a proxy or a tunnel.')}
			placeholder={t('Not set')}
		/>
		<ListField
			setting={all.at('trusted_proxies')}
			label={t('Trusted proxies')}
			help={t('Addresses or ranges whose X-Forwarded-For header is believed.')}
			example="172.16.0.0/12"
		/>
	</Section>
</Page>
