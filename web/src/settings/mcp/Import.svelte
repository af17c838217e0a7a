<script lang="ts">
	import { api, body } from '../../api/client';
	import { t } from '../../lang/lang.svelte';
	import { toast } from '../../ui/toast.svelte';
	import Entry from '../fields/Entry.svelte';
	import Tick from '../fields/Tick.svelte';
	import FileButton from '../FileButton.svelte';
	import FormDialog from '../FormDialog.svelte';

	let { onclose }: { onclose: () => void } = $props();
	const form = $state({ text: '', replace: false });

	async function submit() {
		const servers = (await body(api.POST('/api/mcp/import', { body: form }))).servers ?? [];
		const saved = servers.filter(({ saved }) => saved).map(({ name }) => name);
		const done = saved.length > 0 ? [t('Imported {names}.', { names: saved.join(', ') })] : [];
		const refusals = servers.filter(({ saved }) => !saved).map(({ name, problem }) => `${name}: ${problem}`);
		if (refusals.length > 0) throw new Error([...done, ...refusals].join('\n'));
		toast(done.join());
	}
</script>

<FormDialog wide title={t('Import servers')} action={t('Import')} {submit} {onclose}>
	<Entry
		label={t('Another app’s settings')}
		help={t('Paste the JSON that holds “mcpServers”. Its programs will run outside the sandbox.')}
		rows={10}
		bind:value={form.text}
	/>
	<FileButton label={t('Choose a file')} accept=".json,.jsonc" take={async (file) => (form.text = await file.text())} />
	<Tick label={t('Replace servers of the same names')} bind:checked={form.replace} />
</FormDialog>
