<script lang="ts">
	import RotateCw from '@lucide/svelte/icons/rotate-cw';
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Page from '../settings/Page.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import Finding from './Finding.svelte';

	// It follows no topic, since each run sends a request to every model.
	const report = new Query(() => body(api.POST('/api/doctor')));

	const gravity = (check: Api<'Check'>) => (!check.ok ? 2 : check.warning ? 1 : 0);
</script>

<Page
	title={t('Doctor')}
	help={t('Tries what Keel needs, with one short request to each model, and says what to mend.')}
>
	{#snippet actions()}
		<Button icon={RotateCw} busy={report.loading} onclick={report.refresh}>{t('Run again')}</Button>
	{/snippet}
	<Loaded query={report}>
		{#snippet children({ ok, checks })}
			<div role="status">
				{#if !ok}
					<Notice tone="bad">{t('Something is keeping Keel from working. Each finding says what to do.')}</Notice>
				{:else if checks.some(gravity)}
					<Notice tone="warn">{t('Keel works, but some things should be mended.')}</Notice>
				{:else}
					<Notice tone="good">{t('Everything works.')}</Notice>
				{/if}
			</div>
			<ul>
				{#each checks.toSorted((a, b) => gravity(b) - gravity(a)) as check (check)}<Finding {check} />{/each}
			</ul>
		{/snippet}
	</Loaded>
</Page>

<style>
	ul {
		margin-top: -16px;
		padding: 0;
	}
</style>
