<!-- @component One file, in the form that suits it. -->
<script lang="ts">
	import Code from '@lucide/svelte/icons/code';
	import Download from '@lucide/svelte/icons/download';
	import FileQuestion from '@lucide/svelte/icons/file-question-mark';
	import Maximize from '@lucide/svelte/icons/maximize-2';
	import Minimize from '@lucide/svelte/icons/minimize-2';
	import X from '@lucide/svelte/icons/x';
	import { untrack } from 'svelte';
	import { fileUrl } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { nameOf } from '../content/address';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import { download, limits, open, type Opened } from './file';
	import { office } from './kinds';
	import Media from './Media.svelte';
	import TextFile from './TextFile.svelte';

	interface Props {
		session: string;
		revision: number;
		path: string;
		line?: number;
		enlarged: boolean;
		close: () => void;
	}

	let { session, revision, path, line, enlarged = $bindable(), close }: Props = $props();

	const query: Query<Opened> = new Query(() => {
		void revision;
		return open(
			fileUrl(session, path),
			path,
			untrack(() => query.value),
		);
	});
	const file = $derived(query.value);
	const limit = $derived((file && file.kind !== 'binary' && limits[file.kind]) || Infinity);
	let asSource = $derived(line !== undefined);
</script>

{#snippet instead(title: string, help: string)}
	<Empty icon={FileQuestion} {title} {help}>
		{#snippet action()}
			<Button icon={Download} onclick={() => file && download(file, path)}>{t('Download')}</Button>
		{/snippet}
	</Empty>
{/snippet}

{#snippet unreadable()}
	{@render instead(t('This file cannot be shown'), t('It is damaged, locked, or in a format that this browser lacks.'))}
{/snippet}

<section aria-label={t('Preview of {name}', { name: nameOf(path) })}>
	<header>
		<h2 class="truncate" title={path}>{nameOf(path)}</h2>
		<small class="soft">{file && bytes(file.size)}</small>
		{#if file?.text && file.kind !== 'text' && file.size > 0}
			<IconButton
				small
				icon={Code}
				label={t('Show the source')}
				aria-pressed={asSource}
				onclick={() => (asSource = !asSource)}
			/>
		{/if}
		{#if file}<IconButton small icon={Download} label={t('Download')} onclick={() => download(file, path)} />{/if}
		<IconButton
			small
			icon={enlarged ? Minimize : Maximize}
			label={enlarged ? t('Show the list of files') : t('Hide the list of files')}
			onclick={() => (enlarged = !enlarged)}
		/>
		<IconButton small icon={X} label={t('Close the preview')} onclick={close} />
	</header>
	{#if query.error}
		<Empty icon={FileQuestion} title={t('This file could not be opened')} help={query.error}>
			{#snippet action()}<Button onclick={query.refresh}>{t('Try again')}</Button>{/snippet}
		</Empty>
	{:else if !file}
		<Waiting />
	{:else if file.size === 0}
		<Empty title={t('This file is empty')} />
	{:else if file.size > limit && !asSource}
		{@render instead(
			t('This file is too large to preview'),
			t('The limit for its kind is {size}.', { size: bytes(limit) }),
		)}
	{:else if file.text}
		<TextFile {session} {path} {line} {file} {...file.text} {asSource} {unreadable} />
	{:else if file.kind === 'binary'}
		{@render instead(t('This is a binary file'), t('Download it, and open it in a program that knows its format.'))}
	{:else if file.kind === 'pdf'}
		{#key file}<Lazy load={() => import('./Pdf.svelte')} {file} {unreadable} />{/key}
	{:else if office.includes(file.kind)}
		<Lazy load={() => import('./Office.svelte')} {session} {path} version={file.url} {instead} />
	{:else}
		<Media kind={file.kind} src={file.url} name={nameOf(path)} {unreadable} />
	{/if}
</section>

<style>
	section {
		display: flex;
		flex: 1;
		flex-direction: column;
		min-width: 0;
		min-height: 0;
		overflow-y: auto;
	}

	header {
		display: flex;
		flex: none;
		align-items: center;
		padding: 8px 14px 4px 20px;
	}

	h2 {
		font-size: var(--type-small);
	}

	small {
		flex: 1 0 auto;
		padding: 0 8px;
		font-size: var(--type-caption);
	}
</style>
