<script lang="ts">
	import { api, byId, type Api } from '../../api/client';
	import { bytes } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Notice from '../../ui/Notice.svelte';
	import Excerpt from '../Excerpt.svelte';
	import Toggle from '../fields/Toggle.svelte';
	import FormDialog from '../FormDialog.svelte';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';

	let { inspection, onclose }: { inspection: Api<'Inspection'>; onclose: () => void } = $props();
	const declined = $state<Record<string, boolean>>({});
	const names = $derived(
		inspection.skills.filter(({ name, problem }) => !problem && !declined[name]).map(({ name }) => name),
	);
	let installed = false;

	async function install() {
		await api.POST('/api/skill-inspections/{id}/install', { ...byId(inspection.id), body: { names } });
		installed = true;
	}

	function close() {
		// If this fails, the copy expires by itself.
		if (!installed) api.DELETE('/api/skill-inspections/{id}', byId(inspection.id)).catch(() => {});
		onclose();
	}

	const line = ({ path, size, script }: Api<'File'>) =>
		`${bytes(size).padStart(9)}  ${path}  ${script ? t('(script)') : ''}`;
</script>

<FormDialog
	wide
	title={t('Review before installing')}
	action={t('Install')}
	disabled={names.length === 0}
	submit={install}
	onclose={close}
>
	<p class="soft">{t('From {source}, into {folder}.', { source: inspection.source, folder: inspection.into })}</p>
	<Section>
		{#each inspection.skills as { name, description, path, problem, replaces, size, files } (path)}
			{const scripts = $derived(files.filter(({ script }) => script).length)}
			{#if problem}
				<Item title={name || path} {problem} />
			{:else}
				<Item title={name} detail={description}>
					{#snippet badges()}
						<Badge>{bytes(size)}</Badge>
						{#if scripts}<Badge tone="warn">{t('Scripts: {count}', { count: scripts })}</Badge>{/if}
						{#if replaces}<Badge tone="warn">{t('Replaces the installed one')}</Badge>{/if}
					{/snippet}
					{#snippet actions()}
						<Toggle
							aria-label={t('Install {name}', { name })}
							on={!declined[name]}
							set={async (on) => (declined[name] = !on)}
						/>
					{/snippet}
					<Excerpt text={[description, '', ...files.map(line)].join('\n')} />
				</Item>
			{/if}
		{/each}
	</Section>
	{#if inspection.left_out}
		<Notice>
			{t('Links and special files are left out: {names}', { names: inspection.left_out.slice(0, 20).join(', ') })}
		</Notice>
	{/if}
	<Notice tone="warn">
		{t(
			'An agent follows a skill’s instructions, with the permissions that it has already. Install only what you trust.',
		)}
	</Notice>
</FormDialog>

<style>
	p {
		overflow-wrap: anywhere;
	}
</style>
