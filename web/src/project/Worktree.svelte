<script lang="ts">
	import { api, body, byId, type Api } from '../api/client';
	import Fold from '../chat/Fold.svelte';
	import { go, turnPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import Notice from '../ui/Notice.svelte';
	import WorktreeDiff from './WorktreeDiff.svelte';

	let { worktree }: { worktree: Api<'Worktree'> } = $props();

	const { id, name, busy, count } = $derived(worktree);

	/** A merge is a turn, which shows how it went. */
	async function merge() {
		const [session = '', turn] = (await body(api.POST('/api/worktrees/{id}/merge', byId(id)))).run_id.split('-');
		go(turnPath(session, Number(turn)));
	}

	async function discard() {
		const sure = await confirm({
			title: t('Discard the work in “{name}”?', { name }),
			text: t('It is in none of your files, and cannot be brought back.'),
			action: t('Discard'),
		});
		if (sure) await api.DELETE('/api/worktrees/{id}', byId(id));
	}
</script>

<section aria-label={name}>
	<header>
		<h2 class="truncate">{name}</h2>
		{#if busy}<Badge tone="accent">{t('Working…')}</Badge>{:else if count > 0 || worktree.problem}
			<Button small onclick={discard}>{t('Discard')}</Button>
			{#if count > 0}<Button small kind="primary" onclick={merge}>{t('Merge')}</Button>{/if}
		{/if}
	</header>
	{#if worktree.problem}
		<Notice tone="bad">{worktree.problem}</Notice>
	{:else if count === 0}
		<p class="soft">{t('Nothing to merge.')}</p>
	{:else}
		<Fold>
			{#snippet line()}<span class="truncate">
					{t('Not merged: {files}', { files: worktree.files.join(', ') })}
				</span>{/snippet}
			<WorktreeDiff {id} />
		</Fold>
	{/if}
	<code class="truncate soft" title={worktree.dir}>{worktree.dir}</code>
</section>

<style>
	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 6px;
		padding: 12px 14px;
		font-size: var(--type-small);
		border: 1px solid var(--line);
		border-radius: var(--radius);
	}

	header {
		display: flex;
		gap: 8px;
		align-items: center;
	}

	h2 {
		flex: 1;
		font-size: var(--type-ui);
		font-weight: 550;
	}

	code {
		font-size: var(--type-caption);
	}
</style>
