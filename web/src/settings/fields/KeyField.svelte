<!-- @component Takes a key, and says only whether there is one. -->
<script lang="ts">
	import Trash from '@lucide/svelte/icons/trash';
	import { t } from '../../lang/lang.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import type { Words } from './Row.svelte';
	import { Setting } from './setting';
	import TextField from './TextField.svelte';

	let { setting, ...words }: Words & { setting: Setting<string> } = $props();

	// The field is always empty, so emptying it must not remove the key.
	const blind = $derived(
		new Setting<string>(undefined, (change) => setting.update((old) => change(undefined) ?? old), setting.key),
	);
	const placeholder = $derived(
		setting.value?.startsWith('env:') ? setting.value : setting.value ? t('Saved. Paste to replace') : t('Not set'),
	);

	async function remove() {
		const text = t('Requests that need it will fail until you give another.');
		if (await confirm({ title: t('Remove this key?'), text, action: t('Remove') })) await setting.save(undefined);
	}
</script>

<TextField type="password" setting={blind} {placeholder} {...words}>
	{#if setting.value}<IconButton icon={Trash} label={t('Remove the key')} onclick={remove} />{/if}
</TextField>
