<!-- @component How a file differs before a turn and after it: as a diff, as two pictures, or else in words. -->
<script lang="ts">
	import Download from '@lucide/svelte/icons/download';
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import Diff from '../content/Diff.svelte';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { kindOf } from './kinds';

	let { run, file }: { run: string; file: Api<'ChangedFile'> } = $props();

	// Each look at a run gives new objects, so the diff is fetched again only when these differ.
	const { path, kind, before, after } = $derived(file);
	const shape = $derived([file.added, file.removed, after?.size].join());
	const lines = $derived(kind === 'text' || kind === 'link');
	const comparison = new Query(async () => {
		void shape;
		return lines
			? body(api.GET('/api/runs/{id}/diff', { params: { path: { id: run }, query: { path } } }))
			: { diff: '' };
	});

	const sides = $derived(
		[
			{ side: 'before', label: t('Before'), version: before },
			{ side: 'after', label: t('After'), version: after },
		].flatMap(({ side, label, version }) => {
			const href = `/api/runs/${run}/version?${new URLSearchParams({ path, side })}`;
			return version ? [{ label, href, size: version.size }] : [];
		}),
	);
	const pictures = $derived(!lines && kindOf(path) === 'image');
	const modes = $derived(
		before?.mode && after?.mode && before.mode !== after.mode && { from: before.mode, to: after.mode },
	);
	const note = $derived(
		{
			text: modes ? '' : t('No change of text to show.'),
			link: '',
			binary: t('This file is not text, so it has no diff.'),
			large: t('This file is too large to compare.'),
			directory: t('This is a folder.'),
		}[kind],
	);
</script>

{#if modes}<p class="soft">{t('Its permissions went from {from} to {to}.', modes)}</p>{/if}
{#if kind === 'link'}<p class="soft">{t('This is a symbolic link. Its text is where it leads.')}</p>{/if}
{#if pictures}
	<div class="pictures">
		{#each sides as { label, href } (href)}<img src={href} alt={label} />{/each}
	</div>
{:else}
	<Loaded query={comparison}>
		{#snippet children({ diff })}
			{#if diff}<div class="diff"><Diff {diff} /></div>{:else if note}<p class="soft">{note}</p>{/if}
		{/snippet}
	</Loaded>
{/if}
{#if sides.length > 0 && kind !== 'link'}
	<div class={['sides', { pictures }]}>
		{#each sides as { label, href, size } (href)}
			<Button small kind="quiet" icon={Download} {href} download={path.split('/').at(-1)}>
				{label} · {bytes(size)}
			</Button>
		{/each}
	</div>
{/if}

<style>
	.diff {
		max-height: 32rem;
	}

	.sides {
		display: flex;
		flex-wrap: wrap;
		gap: 4px;
	}

	.pictures {
		display: grid;
		grid-auto-columns: minmax(0, 1fr);
		grid-auto-flow: column;
		gap: 8px;
		place-items: center;
	}

	img {
		max-width: 100%;
		max-height: 16rem;
		border-radius: var(--radius-small);
		background: var(--page-white);
		box-shadow: 0 0 0 1px var(--line);
	}
</style>
