<script lang="ts">
	import type { Api } from '../api/client';
	import Select from '../automations/Select.svelte';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { retentions, wordsFor, type Retention } from '../retention/levels';
	import Import from './Import.svelte';

	let { onclose }: { onclose: () => void } = $props();
	let retention = $state<Retention>('standard');

	const options = $derived(retentions.map((each): [Retention, string] => [each, wordsFor(each).label]));

	const tell = (report: Api<'ArchiveReport'>) => ({
		summary: t(
			'Chats imported: {imported}. Their messages: {messages}. Here already: {present}. Empty: {empty}. Unreadable: {failed}.',
			{
				imported: exact(report.imported),
				messages: exact(report.messages),
				present: exact(report.present),
				empty: exact(report.empty),
				failed: exact(report.failed),
			},
		),
		problems: report.problems.map(({ title, error }) => `${title}: ${error}`),
	});
</script>

<Import
	title={t('Import from ChatGPT')}
	help={t(
		'Ask ChatGPT for its archive under Settings, Data controls, Export data. Each conversation in it becomes a chat here. An import that is stopped can be repeated for the rest.',
	)}
	accept=".zip,.json"
	url="/api/sessions/import/chatgpt?retention={retention}"
	{tell}
	{onclose}
>
	<Select label={t('What is kept of each chat')} help={wordsFor(retention).help} {options} bind:value={retention} />
</Import>
