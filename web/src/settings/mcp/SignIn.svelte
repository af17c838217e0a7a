<!-- @component Waits for a sign-in, which ends by itself in a browser on Keel's machine, and by a pasted address in any other. -->
<script lang="ts">
	import ExternalLink from '@lucide/svelte/icons/external-link';
	import { onMount } from 'svelte';
	import { api } from '../../api/client';
	import { reason } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Notice from '../../ui/Notice.svelte';
	import Entry from '../fields/Entry.svelte';
	import FormDialog from '../FormDialog.svelte';
	import { byName } from '../place';

	let { name, page, onclose }: { name: string; page: string; onclose: () => void } = $props();
	const waiting = new AbortController();
	let pasted = $state('');
	let error = $state('');

	const finish = (url?: string, signal?: AbortSignal) =>
		api.POST('/api/mcp/servers/{name}/login/finish', { ...byName(name), body: { url }, signal });

	onMount(() => {
		finish(undefined, waiting.signal).then(onclose, (failure) => (error = reason(failure)));
		return () => waiting.abort();
	});
</script>

<FormDialog
	title={t('Sign in to {name}', { name })}
	action={t('Finish')}
	submit={() => finish(pasted.trim())}
	{onclose}
>
	{#if /^https?:/.test(page)}
		<Button kind="primary" icon={ExternalLink} href={page} target="_blank">
			{t('Open the sign-in page')}
		</Button>
	{/if}
	<Entry
		label={t('Where it ended')}
		help={t('If Keel is on another machine, the last page does not load. Paste its address here.')}
		bind:value={pasted}
	/>
	{#if error}<Notice tone="bad">{error}</Notice>{/if}
</FormDialog>
