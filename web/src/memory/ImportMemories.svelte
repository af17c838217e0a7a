<script lang="ts">
	import type { Api } from '../api/client';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Import from './Import.svelte';

	let { onclose }: { onclose: () => void } = $props();

	const tell = ({ added, merged, problems }: Api<'Intake'>) => ({
		summary: t('Added: {added}. Here already: {merged}.', { added: exact(added), merged: exact(merged) }),
		problems,
	});
</script>

<Import
	title={t('Import memories')}
	help={t(
		'Each list item or paragraph of a Markdown file becomes a memory. Keel’s own export also has their kinds, scopes and pins.',
	)}
	accept=".md,.markdown,.txt"
	url="/api/memories/import"
	{tell}
	{onclose}
/>
