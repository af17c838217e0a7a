<!-- @component What came of each item of another program's, or what would. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import Notice from '../ui/Notice.svelte';
	import Item from './Item.svelte';
	import Section from './Section.svelte';

	let { report, onimport }: { report: Api<'MoveReport'>; onimport: () => Promise<void> } = $props();

	const kindOf = ({ kind, count }: Api<'MovedItem'>) =>
		({
			provider: t('Provider'),
			model: t('Default model'),
			agent: t('Agent'),
			channel: t('Channel'),
			user: t('About you'),
			skill: t('Skill'),
			memory: t('Memories: {count}', { count }),
			schedule: t('Automation'),
			file: t('File'),
		})[kind];

	const titles = $derived({
		imported: report.dry_run
			? t('To import: {count}', { count: report.imported })
			: t('Imported: {count}', { count: report.imported }),
		set_aside: t('Set aside: {count}', { count: report.set_aside }),
		present: t('Already there: {count}', { count: report.present }),
	});
</script>

<div role="status">
	{#if !report.imported}
		<Notice>{t('There is nothing new to import.')}</Notice>
	{:else if report.dry_run}
		<Notice>
			{t('This is a preview. Nothing has changed yet.')}
			{#snippet action()}<Button kind="primary" onclick={onimport}>{t('Import')}</Button>{/snippet}
		</Notice>
	{:else}
		<Notice tone="good">
			{t('Done. Channels are off and automations paused, until you have stopped the other program and switch them on.')}
		</Notice>
	{/if}
</div>

{#each Object.entries(titles) as [outcome, title] (outcome)}
	{const items = $derived(report.items.filter((item) => item.outcome === outcome))}
	{#if items.length}
		<Section {title} folded={outcome === 'present'}>
			{#each items as item (item)}
				<div class="line">
					<Item title={item.as && item.as !== item.name ? `${item.name} → ${item.as}` : item.name} detail={item.note}>
						{#snippet badges()}<Badge>{kindOf(item)}</Badge>{/snippet}
					</Item>
				</div>
			{/each}
		</Section>
	{/if}
{/each}

<style>
	/* A note says what is left to do, so none is cut. */
	.line :global(.whole .words p.soft) {
		display: block;
	}
</style>
