<!-- @component A card on the board. Its menu, and Alt with an arrow up or down, move it without a drag. -->
<script lang="ts">
	import ArrowDown from '@lucide/svelte/icons/arrow-down';
	import ArrowUp from '@lucide/svelte/icons/arrow-up';
	import Link from '@lucide/svelte/icons/link';
	import Pin from '@lucide/svelte/icons/pin';
	import PinOff from '@lucide/svelte/icons/pin-off';
	import { tick } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import Menu from '../ui/Menu.svelte';
	import { attempt } from '../ui/toast.svelte';
	import { pin, type Cards } from './board.svelte';
	import Chip from './Chip.svelte';
	import { cardPath } from './paths';
	import type { Teammate } from './tree';
	import { columns, type Card, type Status } from './words';

	let { card, cards, workers = [] }: { card: Card; cards: Cards; workers?: Teammate[] } = $props();

	const peers = $derived(cards.in(card.status).filter(({ pinned }) => pinned === card.pinned));
	const at = $derived(peers.findIndex(({ number }) => number === card.number));

	/** A card that moves loses the focus, or is made anew in another column. */
	async function move(status: Status, followers?: Card[]) {
		const link = `[data-card="${card.number}"] a`;
		await cards.move(card, status, followers);
		await tick();
		document.querySelector<HTMLElement>(link)?.focus();
	}

	const shifts = $derived(
		[
			{ key: 'ArrowUp', label: t('Move up'), icon: ArrowUp, possible: at > 0, ahead: at - 1 },
			{ key: 'ArrowDown', label: t('Move down'), icon: ArrowDown, possible: at < peers.length - 1, ahead: at + 2 },
		]
			.filter(({ possible }) => possible)
			.map((shift) => ({ ...shift, run: () => move(card.status, peers.slice(shift.ahead)) })),
	);
	const items = $derived([
		{ label: card.pinned ? t('Unpin') : t('Pin'), icon: card.pinned ? PinOff : Pin, run: () => pin(card) },
		...shifts,
		...columns().map(({ value, label }, index) => ({
			label,
			checked: value === card.status,
			apart: index === 0,
			run: () => value === card.status || move(value),
		})),
	]);

	function onkeydown(event: KeyboardEvent) {
		const shift = event.altKey && shifts.find(({ key }) => key === event.key);
		if (!shift) return;
		event.preventDefault();
		void attempt(shift.run);
	}
</script>

<li data-card={card.number}>
	<a class="title" href={cardPath(card.number)} {onkeydown}>{card.title}</a>
	<span class="menu"><Menu small label={t('Actions for {title}', { title: card.title })} {items} /></span>
	<p class="soft">
		<span>#{card.number}</span>
		{#if card.pinned}<span role="img" aria-label={t('Pinned')} title={t('Pinned')}><Pin size={12} /></span>{/if}
		{#if card.links.length > 0}
			<span role="img" aria-label={t('Links: {count}', { count: card.links.length })}>
				<Link size={12} />{card.links.length}
			</span>
		{/if}
	</p>
	{#if workers.length > 0}
		<div class="slots">
			{#each workers as worker (worker.session_id)}<Chip {worker} />{/each}
		</div>
	{/if}
</li>

<style>
	li {
		position: relative;
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 4px;
		padding: 10px 12px;
		border: 1px solid var(--line);
		border-radius: var(--radius);
		outline: none;
		background: var(--surface-raised);
		-webkit-touch-callout: none;

		&:hover {
			border-color: var(--line-strong);
			box-shadow: var(--shadow-low);
		}

		/* Where it would land. The library hides it. */
		&:global([data-is-dnd-shadow-item-internal]) {
			visibility: visible !important;
			opacity: 0.4;
		}

		&:global(#dnd-action-dragged-el) {
			box-shadow: var(--shadow-high);
		}
	}

	.title {
		padding-right: calc(var(--control-small) - 4px);
		font-weight: 500;
		color: inherit;
		text-decoration: none;
		overflow-wrap: anywhere;

		/* The whole card is its link. */
		&::after {
			position: absolute;
			inset: 0;
			content: '';
		}
	}

	.menu {
		position: absolute;
		top: 6px;
		right: 6px;
		display: flex;
	}

	p,
	p span {
		display: flex;
		gap: 3px;
		align-items: center;
		font-size: var(--type-caption);
	}

	p {
		gap: 10px;
	}

	.slots {
		display: flex;
		flex-wrap: wrap;
		gap: 4px;
		margin: 4px -4px 0;
	}

	@media (hover: hover) {
		li:not(:hover, :focus-within, :has(:global([aria-expanded='true']))) .menu {
			opacity: 0;
		}
	}
</style>
