<!-- @component A file that is text: as what it describes, or as its source. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { fileUrl } from '../api/client';
	import { beside, nameOf } from '../content/address';
	import Markdown from '../content/Markdown.svelte';
	import { svgUrl } from '../content/picture';
	import Scroller from '../content/Scroller.svelte';
	import Source from '../content/Source.svelte';
	import { bytes as sized } from '../lang/format';
	import { language, t } from '../lang/lang.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { Encoding } from './decode';
	import { mostText, type Opened } from './file';
	import { indented } from './json';
	import Media from './Media.svelte';
	import { panel } from './panel.svelte';
	import Sheet from './Sheet.svelte';

	interface Props {
		session: string;
		path: string;
		line?: number;
		file: Opened;
		bytes: Uint8Array;
		encoding: Encoding;
		asSource: boolean;
		unreadable: Snippet;
	}

	let { session, path, line, file, bytes, encoding, asSource, unreadable }: Props = $props();

	/** Markdown is drawn whole, so a longer one shows as source. */
	const mostMarkdown = 256 << 10;
	const legacies = ['windows-1252', 'gb18030', 'big5', 'shift_jis', 'euc-kr', 'windows-1250', 'windows-1251'];
	let legacy = $state(language() === 'zh' ? 'gb18030' : 'windows-1252');

	const cut = $derived(file.size > mostText);
	const text = $derived.by(() => {
		const all = new TextDecoder(encoding === 'legacy' ? legacy : encoding).decode(bytes);
		return cut ? all.slice(0, all.lastIndexOf('\n') + 1) || all : all;
	});
	const form = $derived(asSource ? 'text' : file.kind);
	const urlOf = (linked: string) => fileUrl(session, beside(path, linked));
</script>

<div class="notes">
	{#if cut}<Notice>
			{t('Only the first {size} are shown. Download the file for the rest.', { size: sized(mostText) })}
		</Notice>{/if}
	{#if form === 'markdown' && file.size > mostMarkdown}<Notice>
			{t('This is too long to format, so it shows as source.')}
		</Notice>{/if}
	{#if encoding === 'legacy'}
		<Notice tone="warn">
			{t('This file is not in UTF-8. If it looks wrong, choose its encoding.')}
			{#snippet action()}
				<select aria-label={t('Encoding')} bind:value={legacy}>
					{#each legacies as name (name)}<option>{name}</option>{/each}
				</select>
			{/snippet}
		</Notice>
	{/if}
</div>
{#if form === 'markdown' && file.size <= mostMarkdown}
	<Scroller label={path}>
		<article>
			{#key text}
				<Markdown
					text={text.replace(/^---\r?\n(\w[^]*?\n)---(?=\r?\n)/, '```yaml\n$1```')}
					reflow
					fileUrl={urlOf}
					onfile={(linked) => panel.showFile(beside(path, linked))}
				/>
			{/key}
		</article>
	</Scroller>
{:else if form === 'table'}
	<Sheet {text} label={path} />
{:else if form === 'svg'}
	<Media kind="image" src={svgUrl(text)} name={nameOf(path)} {unreadable} />
{:else if form === 'html'}
	<Lazy load={() => import('./WebPage.svelte')} html={text} title={nameOf(path)} {urlOf} />
{:else}
	<Source text={form === 'json' ? indented(text) : text} {path} line={asSource ? line : undefined} numbered bare />
{/if}

<style>
	.notes {
		display: grid;
		gap: 4px;
		padding: 0 12px;
	}

	article {
		max-width: var(--column);
		margin: auto;
		padding: 12px 20px 32px;
	}
</style>
