<!-- @component A form's field for a folder, which in the desktop app can also be picked. -->
<script lang="ts">
	import FolderOpen from '@lucide/svelte/icons/folder-open';
	import { t } from '../../lang/lang.svelte';
	import { ask } from '../../native/bridge';
	import { windowKey } from '../../native/key';
	import Button from '../../ui/Button.svelte';
	import Entry from './Entry.svelte';

	let { path = $bindable() }: { path: string } = $props();

	const pick = async () => (path = (await ask('folder')) || path);
</script>

<Entry label={t('Folder')} help={t('Its full path, on the machine where Keel runs.')} bind:value={path} />
{#if windowKey()}<div><Button icon={FolderOpen} onclick={pick}>{t('Choose a folder…')}</Button></div>{/if}
