<script lang="ts">
	import { api, body, byId } from '../api/client';
	import { polled } from '../api/poll.svelte';
	import { Query } from '../api/query.svelte';
	import { bytes, dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Excerpt from '../settings/Excerpt.svelte';
	import Section from '../settings/Section.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { App } from './apps.svelte';
	import Powers from './Powers.svelte';
	import Profile from './Profile.svelte';

	let { app, onclose }: { app: App; onclose: () => void } = $props();

	const log = polled(new Query(() => body(api.GET('/api/apps/{id}/log', byId(app.id)))));
</script>

<Dialog wide title={t('Details')} {onclose}>
	<div>
		<Profile {app}>
			<dt>{t('Version')}</dt>
			<dd>{[app.manifest.version, app.installed_at && dateTime(app.installed_at)].filter(Boolean).join(' · ')}</dd>
			<dt>{t('Origin')}</dt>
			<dd>{app.builtin ? t('Built in') : app.origin}</dd>
			<dt>{t('Data')}</dt>
			<dd>{bytes(app.data_size)}</dd>
			<dt>{t('It may')}</dt>
			<dd><Powers powers={app.powers} /></dd>
		</Profile>
		{#if app.problem}<Notice tone={app.status === 'broken' ? 'bad' : 'warn'}>{app.problem}</Notice>{/if}
		<Section title={t('Log, latest first')}>
			<Loaded query={log}>
				{#snippet children({ lines })}
					{const dated = $derived((lines ?? []).map(({ at, text }) => (at ? `${dateTime(at)}  ${text}` : text)))}
					<Excerpt text={dated.toReversed().join('\n') || t('It has printed nothing.')} />
				{/snippet}
			</Loaded>
		</Section>
	</div>
</Dialog>

<style>
	div {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 16px;
	}
</style>
