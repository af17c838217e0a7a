<script lang="ts">
	import { api, body } from '../../api/client';
	import { duration } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import { toast } from '../../ui/toast.svelte';
	import { settings } from '../config';
	import NumberField from '../fields/NumberField.svelte';
	import Row from '../fields/Row.svelte';
	import SwitchField from '../fields/SwitchField.svelte';
	import TestRow from '../fields/TestRow.svelte';
	import TextField from '../fields/TextField.svelte';
	import Page from '../Page.svelte';
	import Section from '../Section.svelte';
	import Engines from './Engines.svelte';

	const browser = $derived(settings().at('browser'));

	async function test() {
		const { error, product = '', milliseconds } = await body(api.POST('/api/browser/test'));
		return { error, success: t('{name} started in {time}.', { name: product, time: duration(milliseconds) }) };
	}

	async function clear() {
		const text = t('The agent’s browser is signed out of every site, and forgets its history.');
		if (!(await confirm({ title: t('Clear the profile?'), text, action: t('Clear') }))) return;
		await body(api.DELETE('/api/browser/profile'));
		toast(t('The profile is cleared.'));
	}
</script>

<Page
	title={t('Web and browser')}
	help={t('The agent reaches public sites only, unless you allow a host under Permissions.')}
>
	<Engines />
	<Section title={t('Browser')} help={t('It drives the Chromium or Chrome on this machine, in a profile of its own.')}>
		<TextField
			setting={browser.at('path')}
			label={t('Program')}
			help={t('The path of Chromium, Chrome or Edge.')}
			placeholder={t('Found by itself')}
		/>
		<SwitchField
			setting={browser.at('visible')}
			label={t('Show its window')}
			help={t('Then you can watch, and sign in by hand. It needs a desktop.')}
		/>
		<NumberField
			setting={browser.at('idle_minutes')}
			label={t('Idle minutes')}
			help={t('Then it stops, until it is needed again.')}
		/>
		<TextField
			setting={browser.at('attach')}
			label={t('Your own browser')}
			help={t('Its address for debugging. The agent joins it only once you approve.')}
		/>
		<TestRow label={t('Test the browser')} help={t('Starts it with a blank profile, and closes it.')} {test} />
		<Row label={t('Its profile')} help={t('It keeps sign-ins from one chat to the next.')}>
			<Button onclick={clear}>{t('Clear')}</Button>
		</Row>
	</Section>
</Page>
