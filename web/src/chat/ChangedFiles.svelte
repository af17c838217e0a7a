<script lang="ts">
	import SquareArrowOutUpRight from '@lucide/svelte/icons/square-arrow-out-up-right';
	import Undo from '@lucide/svelte/icons/undo-2';
	import { api, body, byId, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { panel } from '../panel/panel.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import { toast } from '../ui/toast.svelte';
	import type { Turn } from './conversation.svelte';
	import Fold from './Fold.svelte';

	let { turn, changes, fixed }: { turn: Turn; changes: Api<'Change'>[]; fixed: boolean } = $props();

	const isUndone = ({ path }: Api<'Change'>) => turn.undone?.includes(path);

	async function undo() {
		const text = t(
			'The files go back to how they were before this turn. One that has changed since is left alone, and so is what commands did.',
		);
		if (!(await confirm({ title: t('Undo these changes?'), text, action: t('Undo the changes') }))) return;
		const { kept } = await body(api.POST('/api/runs/{id}/undo', { ...byId(turn.run_id), body: { partly: true } }));
		if (kept) toast(t('Left alone, having changed since: {files}', { files: kept.join(', ') }), { bad: true });
	}
</script>

<section aria-label={t('Changed files of turn {number}', { number: turn.number })}>
	<header>
		<strong>
			{changes.length === 1 ? t('1 file changed') : t('{count} files changed', { count: changes.length })}
		</strong>
		{#if !fixed && !changes.every(isUndone)}<Button small kind="quiet" icon={Undo} onclick={undo}>
				{t('Undo')}
			</Button>{/if}
	</header>
	{#each changes as change (change.path)}
		<div class="file">
			<Fold>
				{#snippet line()}
					<code class="truncate">{change.path}</code>
					{#if isUndone(change)}<Badge>{t('Undone')}</Badge>{:else if change.created}<Badge tone="good">
							{t('New')}
						</Badge>{/if}
				{/snippet}
				<div class="diff"><Lazy load={() => import('./ChangeDiff.svelte')} {change} /></div>
			</Fold>
			{#if !(change.created && isUndone(change))}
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
		justify-content: space-between;
		min-height: var(--control);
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
