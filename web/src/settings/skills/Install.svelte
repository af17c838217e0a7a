<!-- @component Fetches a source, and then has its skills reviewed. -->
<script lang="ts">
	import { api, body, type Api } from '../../api/client';
	import { t } from '../../lang/lang.svelte';
	import { base64 } from '../base64';
	import Entry from '../fields/Entry.svelte';
	import FileButton from '../FileButton.svelte';
	import FormDialog from '../FormDialog.svelte';
	import Review from './Review.svelte';

	let { destination, onclose }: { destination: Pick<Api<'Source'>, 'agent' | 'project_dir'>; onclose: () => void } =
		$props();
	let source = $state('');
	let file = $state<File>();
	let inspection = $state<Api<'Inspection'>>();

	async function inspect() {
		const content = file?.name === source ? await base64(file) : undefined;
		inspection = await body(
			api.POST('/api/skill-inspections', { body: { ...destination, source: source.trim(), content } }),
		);
	}
</script>

{#if inspection}
	<Review {inspection} {onclose} />
{:else}
	<FormDialog title={t('Install skills')} action={t('Review')} submit={inspect} onclose={() => inspection || onclose()}>
		<Entry
			label={t('Address or path')}
			help={t(
				'A git repository, an archive’s URL, or a full path on Keel’s machine. You see what it holds before anything is installed.',
			)}
			example="https://github.com/anthropics/skills"
			bind:value={source}
		/>
		<FileButton
			label={t('Choose a zip or a SKILL.md')}
			accept=".zip,.skill,.gz,.tgz,.md"
			take={(chosen) => ([file, source] = [chosen, chosen.name])}
		/>
	</FormDialog>
{/if}
