<script lang="ts">
	import Archive from '@lucide/svelte/icons/archive';
	import Trash from '@lucide/svelte/icons/trash-2';
	import type { Attachment } from 'svelte/attachments';
	import { Query } from '../api/query.svelte';
	import { route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import { tree } from '../team/tree';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { emptyTrash } from './actions';
	import { groupOf, list } from './list';
	import { roving } from './roving';
	import Row from './Row.svelte';
	import { Selection } from './selection.svelte';
	import SelectionBar from './SelectionBar.svelte';
	import { shelf, visit, type Place } from './shelf.svelte';

	let { place }: { place: Place } = $props();

	const step = 50;
	const filter = $derived(shelf.agent + shelf.words.trim());
	const inMessages = $derived(place !== 'trash' && !!shelf.words.trim());
	let wanted = $derived((void filter, step));
	let now = $state(Date.now());
	let focused = $state<string>();

	const listing = new Query(() => list(place, wanted), 'sessions');
	const sessions = $derived(listing.value?.sessions ?? []);
	const groups = $derived(Map.groupBy(sessions, (session) => (place === 'chats' ? groupOf(session, now) : '')));
	const selection = new Selection(() => sessions);
	const stop = $derived([focused, route.session].find((id) => sessions.some((s) => s.id === id)) ?? sessions[0]?.id);

	$effect(() => {
		const timer = setInterval(() => (now = Date.now()), 60_000);
		return () => clearInterval(timer);
	});

	const showMore = () => listing.loading || (wanted += step);

	/** It looks again after each load, since a tall screen may still show the end. */
	const whenNear: Attachment = (end) => {
		if (listing.loading || listing.error) return;
		const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && showMore(), {
			root: end.parentElement,
			rootMargin: '200px',
		});
		observer.observe(end);
		return () => observer.disconnect();
	};

	function onkeydown(event: KeyboardEvent) {
		if (event.key !== 'Escape' || !selection.open) return;
		event.preventDefault();
		selection.close();
	}
</script>

<div class="list" role="presentation" {onkeydown} {@attach roving((id) => (focused = id))}>
	<div class="scroll">
		{#if place === 'chats' && !filter && tree.value?.length}<Lazy load={() => import('../team/Tree.svelte')} />{/if}
		<Loaded query={listing}>
			{#snippet children({ more })}
				{#if place === 'trash' && sessions.length > 0}
					<p class="note soft">
						<span>{t('Kept for 30 days')}</span>
						<Button small onclick={emptyTrash}>{t('Empty the trash')}</Button>
					</p>
				{/if}
				{#each groups as [heading, members] (heading)}
					{#if heading}<h2 class="soft">{heading}</h2>{/if}
					<ul aria-label={heading || undefined}>
						{#each members as session (session.id)}
							<Row {session} {selection} {now} stop={session.id === stop} />
						{/each}
					</ul>
				{:else}
					{@render nothing()}
				{/each}
				{#if more}
					<div class="more" {@attach whenNear}>
						<Button small kind="quiet" onclick={showMore}>{t('Show more')}</Button>
					</div>
				{/if}
			{/snippet}
		</Loaded>
		{#if inMessages}<Lazy
				load={() => import('../search/Glance.svelte')}
				words={shelf.words.trim()}
				agent={shelf.agent}
			/>{/if}
	</div>
	{#if selection.open}<SelectionBar {selection} {place} listed={sessions.length} />{/if}
</div>

{#snippet nothing()}
	{#if inMessages}
		<p class="note soft">
			<span>{t('No title matches')}</span>
			{#if place === 'chats'}<Button small onclick={() => visit('archive')}>{t('Search the archive')}</Button>{/if}
		</p>
	{:else if filter}
		<Empty title={t('No chats match')} help={t('A search reads titles and opening lines.')}>
			{#snippet action()}
				{#if place === 'chats'}<Button small onclick={() => visit('archive')}>{t('Search the archive')}</Button>{/if}
				<Button small onclick={() => (shelf.agent = shelf.words = '')}>{t('Show all')}</Button>
			{/snippet}
		</Empty>
	{:else if place === 'archive'}
		<Empty icon={Archive} title={t('Nothing is archived')} help={t('Archive a chat from its menu to put it away.')} />
	{:else if place === 'trash'}
		<Empty icon={Trash} title={t('The trash is empty')} help={t('A chat that you move here stays for 30 days.')} />
	{:else}
		<Empty title={t('No chats yet')} help={t('Send a message, and its chat is listed here.')} />
	{/if}
{/snippet}

<style>
	.list {
		display: flex;
		flex: 1;
		flex-direction: column;
		min-height: 0;
	}

	.scroll {
		flex: 1;
		padding: 0 8px 8px;
		overflow-y: auto;
		overscroll-behavior: contain;
	}

	h2 {
		padding: 16px 8px 4px;
		font-size: var(--type-caption);
		font-weight: 500;
	}

	ul {
		padding: 0;

		&:first-child {
			padding-top: 8px;
		}
	}

	.note {
		display: flex;
		gap: 8px;
		align-items: center;
		justify-content: space-between;
		padding: 8px 0 8px 8px;
		font-size: var(--type-caption);
	}

	.more {
		padding-top: 4px;
	}
</style>
