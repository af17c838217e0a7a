<!-- @component One turn's changed files, which are fetched once it is unfolded. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import Undo from '@lucide/svelte/icons/undo-2';
	import type { Api } from '../api/client';
	import { undoRun } from '../chat/undo';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import ChangedList from './ChangedList.svelte';
	import { panel } from './panel.svelte';

	interface Props {
		run: Api<'ChangingRun'>;
		revision: number;
		fixed: boolean;
		latest: boolean;
		refresh: () => Promise<void>;
	}

	let { run, revision, fixed, latest, refresh }: Props = $props();

	const id = $derived(run.run_id);
	const pending = $derived(run.pending);
	let decided = $state<boolean>();
	const open = $derived(decided ?? latest);

	function reveal(section: HTMLElement) {
		if (panel.chosen.changes !== id) return;
		decided = true;
		section.scrollIntoView({ block: 'start' });
		panel.choose({ changes: undefined });
	}

	async function undo() {
		await undoRun(id);
		await refresh();
	}
</script>

<section aria-label={t('Changes of turn {n}', { n: run.number })} {@attach reveal}>
	<header>
		<button type="button" aria-expanded={open} onclick={() => (decided = !open)}>
			<span class="chevron"><ChevronRight size={14} /></span>
			<strong>{t('Turn {n}', { n: run.number })}</strong>
			<span class="truncate soft words">{run.text}</span>
			<span class="soft">{run.files === 1 ? t('1 file') : t('{count} files', { count: exact(run.files) })}</span>
		</button>
		{#if pending === 0}
			<span class="undone"><Badge>{t('Undone')}</Badge></span>
		{:else if !fixed}
			<Button small kind="quiet" icon={Undo} onclick={undo}>{t('Undo')}</Button>
		{/if}
	</header>
	{#if open}<ChangedList run={id} revision="{revision} {pending}" alone={run.files === 1} {fixed} {refresh} />{/if}
</section>

<style>
	section {
		flex: none;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		font-size: var(--type-small);
	}

	header {
		display: flex;
		gap: 4px;
		align-items: center;
		padding: 4px 6px 4px 4px;
	}

	button {
		display: flex;
		flex: 1;
		gap: 8px;
		align-items: center;
		min-width: 0;
		height: var(--control);
		padding: 0 6px;
		border-radius: var(--radius);
		text-align: start;
		white-space: nowrap;
	}

	.words {
		flex: 1;
	}

	.undone {
		display: flex;
		padding-right: 4px;
	}

	.chevron {
		display: flex;
		color: var(--ink-soft);
		transition: rotate var(--quick);

		[aria-expanded='true'] > & {
			rotate: 90deg;
		}
	}
</style>
