<!-- @component Asks where a package is, and then has it reviewed. -->
<script lang="ts">
	import { api, body, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { base64 } from '../settings/base64';
	import Entry from '../settings/fields/Entry.svelte';
	import FileButton from '../settings/FileButton.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Review from './Review.svelte';

	let { onclose }: { onclose: () => void } = $props();

	const largest = 8 << 20;
	let typed = $state('');
	let file = $state<File>();
	let found = $state.raw<{ source: Api<'AppSource'>; review: Api<'AppReview'> }>();

	async function inspect() {
		const archive = file?.name === typed ? file : undefined;
		if (archive && archive.size > largest) throw new Error(t('A package may have up to 8 MB.'));
		const source = { source: typed.trim(), content: archive && (await base64(archive)) };
		found = { source, review: await body(api.POST('/api/app-reviews', { body: source })) };
	}
</script>

{#if found}
	<Review {...found} {onclose} />
{:else}
	<FormDialog title={t('Install an app')} action={t('Review')} submit={inspect} onclose={() => found || onclose()}>
		<Entry
			label={t('Address or path')}
			help={t(
				'A git repository, an archive’s URL, or a full path on Keel’s machine. You see what it holds before anything is installed.',
			)}
			bind:value={typed}
		/>
		<FileButton
			label={t('Choose a zip')}
			accept=".zip,.gz,.tgz"
			take={(chosen) => ([file, typed] = [chosen, chosen.name])}
		/>
	</FormDialog>
{/if}
