<!-- @component The cards of one status. They can be dragged within it and to another; on a touch screen, after a hold. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { dndzone, SHADOW_ITEM_MARKER_PROPERTY_NAME, TRIGGERS, type DndEvent } from 'svelte-dnd-action';
	import { fromAction } from 'svelte/attachments';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { attempt } from '../ui/toast.svelte';
	import type { Cards, Item } from './board.svelte';
	import Tile from './Tile.svelte';
	import type { Teammate } from './tree';
	import type { Status } from './words';

	interface Props {
		status: Status;
		label: string;
		cards: Cards;
		workers: Teammate[];
		/** Goes beside the heading. */
		children: Snippet;
	}

	let { status, label, cards, workers, children }: Props = $props();

	const step = 30;
	let most = $state(step);
	let list: HTMLElement;

	const all = $derived(cards.in(status));
	/** A card that is closed goes to the end, so a long column leaves out its start. */
	const earlier = $derived(
		status === 'active'
			? []
			: (cards.query.value ?? []).filter((card) => card.status === status && !card.pinned).slice(0, -most),
	);
	/** The most urgent work is at the top, so that column leaves out its end. */
	const later = $derived(
		status === 'active' ? (cards.query.value ?? []).filter((card) => card.status === status).slice(3 * most) : [],
	);
	const hidden = $derived(new Set([...earlier, ...later].map(({ id }) => id)));
	const items = $derived(all.filter(({ id }) => !hidden.has(id)));
	const staff = $derived(Map.groupBy(workers, ({ card }) => card));

	const dragging = {
		flipDurationMs: 0,
		delayTouchStart: 250,
		useCursorForDetection: true,
		dropTargetStyle: {},
		// The keyboard moves a card by its menu, so the library's own keys are off.
		autoAriaDisabled: true,
		zoneTabIndex: -1,
		zoneItemTabIndex: -1,
	};

	function listen(zone: HTMLElement) {
		const detailOf = (event: Event) => (event as CustomEvent<DndEvent<Item>>).detail;
		zone.addEventListener('consider', (event) => cards.hold(status, detailOf(event).items, true));
		zone.addEventListener('finalize', (event) => drop(detailOf(event)));
	}

	/** The library overlooks a move to the index that the card last had in another column. */
	function follow({ clientX: x, clientY: y }: PointerEvent) {
		const at = items.findIndex((card) => SHADOW_ITEM_MARKER_PROPERTY_NAME in card);
		const dragged = items[at];
		if (!dragged) return;
		const boxes = [...list.children].map((tile) => tile.getBoundingClientRect());
		const to = boxes.findIndex(({ left, right, top, bottom }) => x > left && x < right && y > top && y < bottom);
		const [own, under] = [boxes[at], boxes[to]];
		// It must still be under the pointer afterwards, or it would jump back.
		if (own && under && to !== at && (to < at ? y - under.top : under.bottom - y) < own.height)
			cards.hold(status, items.toSpliced(at, 1).toSpliced(to, 0, dragged), true);
	}

	function drop({ items, info }: DndEvent<Item>) {
		const at = items.findIndex(({ id }) => id === Number(info.id));
		const dropped = items[at];
		cards.hold(status, items, false);
		if (info.trigger === TRIGGERS.DROPPED_OUTSIDE_OF_ANY) cards.release();
		else if (dropped) void attempt(() => cards.move(dropped, status, [...items.slice(at + 1), ...later]));
	}
</script>

<svelte:window onpointermove={follow} />

<section aria-label={label}>
	<header>
		<h2>{label}</h2>
		<span class="count soft">{items.length + hidden.size}</span>
		{@render children()}
	</header>
	{#if earlier.length > 0}
		<Button small kind="quiet" onclick={() => (most += step)}>{t('Show earlier cards')}</Button>
	{/if}
	<ul
		bind:this={list}
		data-empty={t('Drop a card here')}
		{@attach fromAction(dndzone<Item>, () => ({ ...dragging, items }))}
		{@attach listen}
	>
		{#each items as card (card.id)}
			<Tile {card} {cards} workers={staff.get(card.number)} />
		{/each}
	</ul>
	{#if later.length > 0}
		<Button small kind="quiet" onclick={() => (most += step)}>{t('Show more')}</Button>
	{/if}
</section>

<style>
	section {
		display: flex;
		flex-direction: column;
		border-radius: var(--radius-large);
		background: var(--surface-sunken);
	}

	header {
		display: flex;
		gap: 8px;
		align-items: center;
		height: calc(var(--control-small) + 12px);
		padding: 0 8px 0 14px;
		font-size: var(--type-small);
	}

	.count {
		flex: 1;
	}

	ul {
		display: flex;
		flex: 1;
		flex-direction: column;
		gap: 8px;
		min-height: 64px;
		padding: 0 8px 8px;
		outline: none;
		list-style: none;

		&:not(:has(:global(li)))::before {
			padding: 4px 6px;
			font-size: var(--type-small);
			color: var(--ink-soft);
			content: attr(data-empty);
		}
	}
</style>
