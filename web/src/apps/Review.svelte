<!-- @component All that a package may do. What is installed is exactly what was reviewed. -->
<script lang="ts">
	import { api, type Api } from '../api/client';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Excerpt from '../settings/Excerpt.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Section from '../settings/Section.svelte';
	import Notice from '../ui/Notice.svelte';
	import { toast } from '../ui/toast.svelte';
	import { apps, said, stage } from './apps.svelte';
	import Powers from './Powers.svelte';
	import Profile from './Profile.svelte';

	let { source, review, onclose }: { source: Api<'AppSource'>; review: Api<'AppReview'>; onclose: () => void } =
		$props();

	async function install() {
		const { id, name, page } = review.manifest;
		await api.POST('/api/apps', { body: { ...source, digest: review.digest } });
		await apps.refresh();
		const action = page ? { label: t('Open'), run: () => stage.open(id) } : undefined;
		toast(t('{name} is installed.', { name: said(name) }), { action });
	}
</script>

<FormDialog
	wide
	title={t('Review before installing')}
	action={review.replaces ? t('Upgrade') : t('Install')}
	submit={install}
	{onclose}
>
	<Profile app={review}>
		<dt>{t('Version')}</dt>
		<dd>{[review.replaces, review.manifest.version].filter(Boolean).join(' → ')}</dd>
		<dt>{t('Origin')}</dt>
		<dd>{review.origin}</dd>
		<dt>{t('Files')}</dt>
		<dd>{review.files} · {bytes(review.size)}</dd>
		<dt>{t('It may')}</dt>
		<dd><Powers powers={review.powers} gained={review.replaces ? review.gained : []} /></dd>
	</Profile>
	{#each review.warnings ?? [] as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
	{#if review.tried.length > 0}
		<Section folded title={t('What was tried on scratch data')}><Excerpt text={review.tried.join('\n')} /></Section>
	{/if}
</FormDialog>
