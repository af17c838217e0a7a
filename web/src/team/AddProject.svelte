<script lang="ts">
	import { api, body } from '../api/client';
	import { go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import FolderEntry from '../settings/fields/FolderEntry.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { projectPath } from './paths';
	import { tree } from './tree';

	let { onclose }: { onclose: () => void } = $props();
	let path = $state('');

	async function submit() {
		const { id } = await body(api.POST('/api/projects', { body: { path: path.trim() } }));
		await tree.refresh();
		go(projectPath(id));
	}
</script>

<FormDialog title={t('Add a project')} action={t('Add')} {submit} {onclose}>
	<FolderEntry bind:path />
</FormDialog>
