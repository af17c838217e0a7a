<!-- @component One card, kept current for as long as it is open. -->
<script lang="ts">
	import ChevronLeft from '@lucide/svelte/icons/chevron-left';
	import Pin from '@lucide/svelte/icons/pin';
	import Kanban from '@lucide/svelte/icons/square-kanban';
	import Trash from '@lucide/svelte/icons/trash-2';
	import { untrack } from 'svelte';
	import { api, body, Problem } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { go } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { byNumber, pin } from './board.svelte';
	import CardText from './CardText.svelte';
	import Links from './Links.svelte';
	import { projectPath } from './paths';
	import Slots from './Slots.svelte';
	import { branchOf } from './tree';
	import type { Card } from './words';

	let props: { number: number } = $props();

	const number = untrack(() => props.number);
	const query = new Query(load, 'teams');
	const branch = $derived(branchOf(query.value?.project_id));

	/** Null is a card that is not there, or no longer. */
	async function load() {
		if (!(number > 0)) return null;
		return body(api.GET('/api/cards/{number}', byNumber(number))).catch((error: unknown) => {
			if (error instanceof Problem && error.status === 404) return null;
			throw error;
		});
	}

	async function remove({ title, project_id }: Card) {
		const text = t('Its workers are freed, and its number is never used again. This cannot be undone.');
		if (!(await confirm({ title: t('Delete “{title}” for good?', { title }), text, action: t('Delete for good') })))
			return;
		go(projectPath(project_id));
		await api.DELETE('/api/cards/{number}', byNumber(number));
	}

	nameTab(() => (query.value ? `#${number} ${query.value.title}` : undefined));
</script>

<TopBar>
	{#if query.value}
		{const card = $derived(query.value)}
		<div class="place">
			{#if branch}
				<Button kind="quiet" icon={ChevronLeft} href={projectPath(card.project_id)}>
					<span class="truncate">{branch.project.name}</span>
				</Button>
			{/if}
		</div>
		<span class="soft">@#{number}</span>
		<CopyButton text="@#{number}" label={t('Copy its mention')} />
		<IconButton icon={Pin} label={t('Pin')} aria-pressed={card.pinned} onclick={() => pin(card).then(query.refresh)} />
		<IconButton icon={Trash} label={t('Delete the card')} onclick={() => remove(card)} />
	{/if}
</TopBar>
<div class="scroll">
	<div class="content">
		<Loaded {query}>
			{#snippet children(card)}
				{#if card}
					<CardText {card} {query} />
					{#if branch}<Slots {card} workers={branch.workers} />{/if}
					<Links {card} {query} />
				{:else}
					<Empty
						icon={Kanban}
						title={t('There is no such card')}
						help={t('It may have been deleted. Check its number.')}
					>
						{#snippet action()}<Button href="/">{t('Home')}</Button>{/snippet}
					</Empty>
				{/if}
			{/snippet}
		</Loaded>
	</div>
</div>

<style>
	.place {
		flex: 1;
		min-width: 0;
	}

	.scroll {
		position: relative;
		flex: 1;
		min-height: 0;
		overflow-y: auto;
	}

	.content {
		display: flex;
		flex-direction: column;
		gap: 28px;
		width: min(var(--column), 100% - 32px);
		min-height: 100%;
		margin: 0 auto;
		padding: 16px 0 48px;
	}
</style>
