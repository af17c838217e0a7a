<script lang="ts">
	import FolderIcon from '@lucide/svelte/icons/folder';
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { folderOf, nameOf } from '../content/address';
	import { t } from '../lang/lang.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { whenPaused } from '../ui/paused.svelte';
	import { iconOf } from './kinds';
	import { panel } from './panel.svelte';
	import Row from './Row.svelte';
	import { roving } from './rows';

	interface Props {
		session: string;
		revision: number;
		/** Choosing a folder searches for what is in it. */
		typed: string;
		within: 'names' | 'contents';
	}

	let { session, revision, typed = $bindable(), within }: Props = $props();

	let settled = $state('');
	whenPaused(
		() => typed,
		(text) => (settled = text),
	);

	const results = new Query(async () => {
		void revision;
		const query = { q: settled, in: within, limit: 100 };
		if (!query.q) return undefined;
		const params = { path: { id: session }, query };
		return { ...query, ...(await body(api.GET('/api/sessions/{id}/files/search', { params }))) };
	});

	/** Cuts a line around its match, which so stays in view however narrow the list is. */
	function around(line: string, sought: string) {
		const lead = 24;
		const at = line.toLowerCase().indexOf(sought.toLowerCase());
		if (at < 0) return [line];
		const before = at > lead ? `…${line.slice(at - lead, at)}` : line.slice(0, at);
		return [before, line.slice(at, at + sought.length), line.slice(at + sought.length)];
	}

	function choose({ path, dir, line }: Api<'FileMatch'>) {
		if (dir) typed = `${path}/`;
		else panel.showFile(path, line);
	}
</script>

<Loaded query={results}>
	{#snippet children(found)}
		{#if found?.items.length}
			<div role="listbox" aria-label={t('Search results')} aria-busy={results.loading} {@attach roving}>
				{#each found.items as match, i (i)}
					{const Glyph = $derived(match.dir ? FolderIcon : iconOf(match.path))}
					{const [before, hit, after] = $derived(around(match.text ?? '', found.q))}
					<Row
						role="option"
						aria-selected={match.path === panel.chosen.file && match.line === panel.chosen.line}
						title={match.path}
						onclick={() => choose(match)}
					>
						<Glyph size={16} />
						<span class="words">
							<span class="truncate">
								{nameOf(match.path)}{#if match.line}<span class="soft">:{match.line}</span>{/if}
								<span class="folder soft">{folderOf(match.path)}</span>
							</span>
							{#if match.line}<code class="truncate soft">{before}<mark>{hit}</mark>{after}</code>{/if}
						</span>
					</Row>
				{/each}
			</div>
		{:else if found}
			<Empty
				title={t('Nothing matches')}
				help={found.in === 'names'
					? t('Try fewer letters, or search the contents.')
					: t('Binary files and those that git ignores are not searched.')}
			/>
		{/if}
		{#if found?.more}<p class="soft">{t('There may be more. Type more to narrow the search.')}</p>{/if}
	{/snippet}
</Loaded>

<style>
	.words {
		display: grid;
		min-width: 0;
	}

	.folder {
		margin-left: 4px;
	}

	code {
		font-size: var(--type-caption);
		line-height: 20px;
	}

	mark {
		font-weight: 600;
		color: var(--ink);
		background: var(--accent-soft);
	}

	p {
		padding: 8px;
		font-size: var(--type-caption);
	}
</style>
