<!-- @component A directory's rows, and those of each folder in it that is open. Without a directory, the whole tree. -->
<script lang="ts">
	import ChevronDown from '@lucide/svelte/icons/chevron-down';
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import FolderOpen from '@lucide/svelte/icons/folder-open';
	import { SvelteSet } from 'svelte/reactivity';
	import { api, body, type Api } from '../api/client';
	import { firstPages } from '../api/pages';
	import { Query } from '../api/query.svelte';
	import { nameOf } from '../content/address';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Folder from './Folder.svelte';
	import { iconOf } from './kinds';
	import { panel } from './panel.svelte';
	import Row from './Row.svelte';
	import { roving } from './rows';

	type Entry = Api<'DirEntry'>;

	let {
		session,
		revision,
		dir = '',
		level = 1,
	}: { session: string; revision: number; dir?: string; level?: number } = $props();

	let pages = $state(1);
	const listing = new Query(async () => {
		void revision;
		const { items, next } = await firstPages(pages, (cursor) =>
			body(
				api.GET('/api/sessions/{id}/files', {
					params: { path: { id: session }, query: { path: dir, cursor, limit: 200 } },
				}),
			),
		);
		// A name comes twice if the directory has grown between two pages.
		return { items: [...new Map(items.map((item) => [item.path, item])).values()], more: !!next };
	});

	const open = new SvelteSet<string>();

	// The way to the file on show opens, wherever that was chosen.
	$effect(() => {
		const names = panel.chosen.file?.split('/') ?? [];
		if (names.length > level) open.add(names.slice(0, level).join('/'));
	});

	function choose({ path, dir }: Entry) {
		if (!dir) panel.showFile(path);
		else if (!open.delete(path)) open.add(path);
	}

	function press(event: KeyboardEvent & { currentTarget: HTMLElement }, { path, dir }: Entry) {
		let row = event.currentTarget.previousElementSibling;
		if (event.key === 'ArrowRight' && dir) open.add(path);
		if (event.key !== 'ArrowLeft' || open.delete(path)) return;
		while (row && Number(row.ariaLevel) >= level) row = row.previousElementSibling;
		if (row instanceof HTMLElement) row.focus();
	}
</script>

{#snippet note(words: string, onclick: () => unknown)}
	<Row {level} role="treeitem" aria-level={level} {onclick}><span class="soft">{words}</span></Row>
{/snippet}

{#snippet rows(items: Entry[], more: boolean)}
	{#each items as entry (entry.path)}
		{const expanded = $derived(entry.dir && open.has(entry.path))}
		{const Glyph = $derived(entry.dir ? (expanded ? ChevronDown : ChevronRight) : iconOf(entry.path))}
		<Row
			{level}
			role="treeitem"
			aria-level={level}
			aria-expanded={expanded}
			aria-selected={entry.path === panel.chosen.file}
			aria-label={nameOf(entry.path)}
			title={entry.ignored ? t('{path}, ignored by git', { path: entry.path }) : entry.path}
			onclick={() => choose(entry)}
			onkeydown={(event) => press(event, entry)}
		>
			<Glyph size={16} />
			<span class={['name truncate', { soft: entry.ignored }]}>{nameOf(entry.path)}</span>
			{#if !entry.dir}<small class="soft">{bytes(entry.size)}</small>{/if}
		</Row>
		{#if expanded}<Folder {session} {revision} dir={entry.path} level={level + 1} />{/if}
	{/each}
	{#if more}{@render note(t('Show more'), () => pages++)}{/if}
{/snippet}

{#if !dir}
	<Loaded query={listing}>
		{#snippet children({ items, more })}
			{#if items.length > 0}
				<div role="tree" aria-label={t('Files')} {@attach roving}>{@render rows(items, more)}</div>
			{:else}
				<Empty
					icon={FolderOpen}
					title={t('No files yet')}
					help={t('Ask the agent to write something, and it shows up here.')}
				/>
			{/if}
		{/snippet}
	</Loaded>
{:else if listing.error}
	{@render note(listing.error, listing.refresh)}
{:else if listing.value?.items.length === 0}
	{@render note(t('This folder is empty'), listing.refresh)}
{:else if listing.value}
	{@render rows(listing.value.items, listing.value.more)}
{/if}

<style>
	.name {
		flex: 1;
	}

	small {
		flex: none;
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
	}
</style>
