<!-- @component A DOCX, XLSX or PPTX file, a part at a time. The server parses it, and sends only text. -->
<script lang="ts">
	import ChevronLeft from '@lucide/svelte/icons/chevron-left';
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import type { Snippet } from 'svelte';
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { setReader } from '../content/context';
	import Scroller from '../content/Scroller.svelte';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import Blocks from './Blocks.svelte';
	import Grid from './Grid.svelte';

	interface Props {
		session: string;
		path: string;
		/** It changes when the file does. */
		version: string;
		instead: Snippet<[string, string]>;
	}

	let { session, path, version, instead }: Props = $props();

	setReader({ streaming: false });
	let sheet = $state('');
	/** Where each part up to this one began. Parts differ in length, so only this says where the one before did. */
	let starts = $state.raw([1]);

	const query = new Query(() => {
		void version;
		const params = { path: { id: session }, query: { path, sheet, from: starts.at(-1) } };
		return body(api.GET('/api/sessions/{id}/document', { params }));
	});
	const part = $derived(query.value);
	const shown = $derived(part?.sheets?.find(({ read }) => read));

	const extent = $derived.by(() => {
		if (!part?.total) return '';
		const [from, to, total] = [exact(part.from), exact(part.next ? part.next - 1 : part.total), exact(part.total)];
		if (part.kind === 'xlsx') return t('Rows {from}–{to} of {total}', { from, to, total });
		if (part.kind === 'docx') return t('Paragraphs {from}–{to} of {total}', { from, to, total });
		return t('Slides {from}–{to} of {total}', { from, to, total });
	});
</script>

{#if query.error}
	{@render instead(t('This file cannot be shown'), query.error)}
{:else if !part}
	<Waiting />
{:else}
	{#if part.sheets}
		<nav aria-label={t('Sheets')}>
			{#each part.sheets as { name, hidden, read }, i (i)}
				<Button
					small
					kind={read ? undefined : 'quiet'}
					aria-current={read}
					onclick={() => ([sheet, starts] = [name, [1]])}
				>
					{hidden ? t('{name} (hidden)', { name }) : name}
				</Button>
			{/each}
		</nav>
	{/if}
	{#key `${shown?.name} ${part.from}`}
		<Scroller label={shown?.name ?? t('Pages')}>
			{#if shown}<Grid sheet={shown} from={part.from} />{/if}
			{#if part.blocks}<article><Blocks blocks={part.blocks} /></article>{/if}
			{#each part.pages ?? [] as { number, hidden, blocks, text } (number)}
				{const name = $derived(t('Slide {n}', { n: number }))}
				<article class="slide" aria-label={name}>
					<small class="soft">{hidden ? t('{name} (hidden)', { name }) : name}</small>
					<Blocks blocks={blocks ?? [{ spans: [{ text: text ?? '' }] }]} />
				</article>
			{/each}
		</Scroller>
	{/key}
	<footer class="soft">
		<span>{extent}</span>
		{#if part.next || starts.length > 1}
			<IconButton
				small
				icon={ChevronLeft}
				label={t('Previous')}
				disabled={starts.length === 1}
				onclick={() => (starts = starts.slice(0, -1))}
			/>
			<IconButton
				small
				icon={ChevronRight}
				label={t('Next')}
				disabled={!part.next || part.next === starts.at(-1)}
				onclick={() => (starts = [...starts, part.next])}
			/>
		{/if}
	</footer>
{/if}

<style>
	nav {
		display: flex;
		flex: none;
		gap: 4px;
		padding: 4px 20px 8px;
		overflow-x: auto;
	}

	article {
		padding: 4px 20px 16px;
	}

	.slide {
		margin: 4px 20px 12px;
		padding-top: 12px;
		border: 1px solid var(--line);
		border-radius: var(--radius);
	}

	footer {
		display: flex;
		flex: none;
		align-items: center;
		min-height: 36px;
		padding: 4px 14px 4px 20px;
		font-size: var(--type-caption);

		span {
			flex: 1;
		}
	}
</style>
