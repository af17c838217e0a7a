<script lang="ts">
	import FileDiff from '@lucide/svelte/icons/file-diff';
	import SquareArrowOutUpRight from '@lucide/svelte/icons/square-arrow-out-up-right';
	import Undo from '@lucide/svelte/icons/undo-2';
	import type { Api } from '../api/client';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { panel } from '../panel/panel.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Turn } from './conversation.svelte';
	import Fold from './Fold.svelte';
	import { undoRun } from './undo';

	let { turn, changes, fixed }: { turn: Turn; changes: Api<'Change'>[]; fixed: boolean } = $props();

	const isUndone = ({ path }: Api<'Change'>) => turn.undone?.includes(path);

	/** The panel has the rest. */
	const shown = 8;
	const count = $derived(changes.length + (turn.more_changes ?? 0));
	const review = () => panel.showChanges(turn.run_id);
	const isThere = (change: Api<'Change'>) =>
		!change.path.endsWith('/') && !change.quoted && !(isUndone(change) ? change.created : change.deleted);
</script>

<section aria-label={t('Changed files of turn {number}', { number: turn.number })}>
	<header>
		<strong>{count === 1 ? t('1 file changed') : t('{count} files changed', { count: exact(count) })}</strong>
		<Button small kind="quiet" icon={FileDiff} onclick={review}>{t('Review')}</Button>
		{#if !fixed && !changes.every(isUndone)}
			<Button small kind="quiet" icon={Undo} onclick={() => undoRun(turn.run_id)}>{t('Undo')}</Button>
		{/if}
	</header>
	{#each changes.slice(0, shown) as change (change.path)}
		<div class="file">
			<Fold>
				{#snippet line()}
					<code class="truncate">{change.path}</code>
					{#if isUndone(change)}<Badge>{t('Undone')}</Badge>{:else if change.created}<Badge tone="good">
							{t('New')}
						</Badge>{:else if change.deleted}<Badge tone="bad">{t('Deleted')}</Badge>{/if}
				{/snippet}
				<div class="diff"><Lazy load={() => import('./ChangeDiff.svelte')} {change} /></div>
			</Fold>
			{#if isThere(change)}
				<span class="open">
					<IconButton
						small
						icon={SquareArrowOutUpRight}
						label={t('Open {path}', { path: change.path })}
						onclick={() => panel.showFile(change.path)}
					/>
				</span>
			{/if}
		</div>
	{/each}
	{#if count > shown}
		<button type="button" class="more" onclick={review}>
			{t('and {count} more', { count: exact(count - shown) })}
		</button>
	{/if}
</section>

<style>
	section {
		margin-top: 4px;
		padding: 4px 4px 6px 12px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		font-size: var(--type-small);
	}

	header {
		display: flex;
		align-items: center;
		min-height: var(--control);
	}

	strong {
		flex: 1;
	}

	.more {
		min-height: var(--control-small);
		color: var(--ink-soft);

		&:hover {
			color: var(--ink);
		}
	}

	.file {
		position: relative;

		:global([aria-expanded]) {
			max-width: calc(100% - var(--control));
		}
	}

	code {
		font-size: var(--type-caption);
		color: var(--ink);
	}

	.open {
		position: absolute;
		top: 0;
		right: 0;
	}

	.diff {
		max-height: 24rem;
		margin: 2px 8px 8px 0;
	}
</style>
