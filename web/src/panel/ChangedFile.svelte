<!-- @component What a turn did to one file, and the way to put that back. -->
<script lang="ts">
	import SquareDot from '@lucide/svelte/icons/square-dot';
	import SquareMinus from '@lucide/svelte/icons/square-minus';
	import SquarePlus from '@lucide/svelte/icons/square-plus';
	import Undo from '@lucide/svelte/icons/undo-2';
	import { api, body, byId, type Api } from '../api/client';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import Versions from './Versions.svelte';

	interface Props {
		run: string;
		file: Api<'ChangedFile'>;
		fixed: boolean;
		usually: boolean;
		refresh: () => Promise<unknown>;
	}

	let { run, file, fixed, usually, refresh }: Props = $props();

	let decided = $state<boolean>();
	const open = $derived(decided ?? usually);
	const Glyph = $derived({ added: SquarePlus, changed: SquareDot, deleted: SquareMinus }[file.status]);
	const status = $derived(
		{ added: t('File added'), changed: t('File changed'), deleted: t('File deleted') }[file.status],
	);
	const [, folder, name] = $derived(/^(.*\/)?(.+)$/s.exec(file.path) ?? []);

	async function revert() {
		const outcome =
			file.status === 'added'
				? t('{path} is removed, since this turn made it.', { path: file.path })
				: t('{path} goes back to how it was before this turn.', { path: file.path });
		const text = [outcome, file.conflict].filter(Boolean).join(' ');
		if (!(await confirm({ title: t('Revert this file?'), text, action: t('Revert') }))) return;
		await body(api.POST('/api/runs/{id}/undo', { ...byId(run), body: { paths: [file.path] } })).finally(refresh);
	}
</script>

<li>
	<div class="row">
		<button type="button" aria-expanded={open} title={file.path} onclick={() => (decided = !open)}>
			<span class="status {file.status}" role="img" aria-label={status}><Glyph size={14} /></span>
			<code><span class="truncate soft folder">{folder}</span><span class="truncate name">{name}</span></code>
			{#if file.undone}
				<Badge>{t('Undone')}</Badge>
			{:else if file.conflict}
				<Badge tone="warn">{file.doubtful ? t('In doubt') : t('Conflict')}</Badge>
			{/if}
			{#if file.added}<span class="count added">+{exact(file.added)}</span>{/if}
			{#if file.removed}<span class="count deleted">−{exact(file.removed)}</span>{/if}
		</button>
		<span class="revert">
			{#if !fixed && !file.undone && (!file.conflict || file.doubtful)}
				<IconButton small icon={Undo} label={t('Revert {path}', { path: file.path })} onclick={revert} />
			{/if}
		</span>
	</div>
	{#if open}
		<div class="details">
			{#if file.conflict}<Notice tone="warn">{file.conflict}</Notice>{/if}
			<Versions {run} {file} />
		</div>
	{/if}
</li>

<style>
	.row {
		display: flex;
		gap: 2px;
		align-items: center;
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

		&:hover {
			background: var(--hover);
		}
	}

	code {
		display: flex;
		flex: 1;
		min-width: 0;
		font-size: var(--type-caption);
	}

	.name {
		flex: none;
		max-width: 100%;
	}

	.status {
		display: flex;
		color: var(--ink-soft);
	}

	.count {
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
	}

	.added {
		color: var(--good);
	}

	.deleted {
		color: var(--bad);
	}

	.revert {
		display: flex;
		flex: none;
		width: calc(var(--control-small) + 2px);
	}

	.details {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		padding: 2px 6px 8px;
	}
</style>
