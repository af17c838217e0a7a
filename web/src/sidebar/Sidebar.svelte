<script lang="ts">
	import AlarmClock from '@lucide/svelte/icons/alarm-clock';
	import Archive from '@lucide/svelte/icons/archive';
	import ArrowLeft from '@lucide/svelte/icons/arrow-left';
	import BookOpen from '@lucide/svelte/icons/book-open';
	import ChartColumn from '@lucide/svelte/icons/chart-column';
	import Command from '@lucide/svelte/icons/command';
	import House from '@lucide/svelte/icons/house';
	import PanelLeft from '@lucide/svelte/icons/panel-left';
	import Settings from '@lucide/svelte/icons/settings';
	import SquarePen from '@lucide/svelte/icons/square-pen';
	import Trash from '@lucide/svelte/icons/trash-2';
	import { tick, untrack } from 'svelte';
	import { offer } from '../frame/actions.svelte';
	import { narrow, sidebar } from '../frame/layout.svelte';
	import { go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import { overlay } from '../palette/overlay.svelte';
	import Button from '../ui/Button.svelte';
	import logo from '../ui/logo.svg';
	import IconButton from '../ui/IconButton.svelte';
	import List from './List.svelte';
	import Search from './Search.svelte';
	import { shelf, visit } from './shelf.svelte';
	import Starters from './Starters.svelte';

	let nav: HTMLElement;

	const places = $derived([
		{ place: 'archive' as const, label: t('Archived chats'), icon: Archive },
		{ place: 'trash' as const, label: t('Trash'), icon: Trash },
	]);
	const away = $derived(places.find(({ place }) => place === shelf.place));

	/** The button that was pressed goes away, so the focus moves to the one that does the opposite. */
	async function handOver(change: () => void, to: string) {
		change();
		await tick();
		document.querySelector<HTMLElement>(to)?.focus();
	}

	const close = () => void handOver(() => (sidebar.open = false), 'main header button');

	// A drawer makes all else inert, and whatever had the focus with it.
	$effect(() => {
		if (sidebar.open && untrack(() => narrow.current)) nav.focus();
	});

	offer(() => [
		{ label: t('New chat'), icon: SquarePen, keys: 'mod+shift+o', run: () => go('/') },
		{
			label: sidebar.open ? t('Close the sidebar') : t('Open the sidebar'),
			icon: PanelLeft,
			keys: 'mod+b',
			run: () => (sidebar.open = !sidebar.open),
		},
		{ label: t('Home'), icon: House, run: () => go('/') },
		{ label: t('Automations'), icon: AlarmClock, run: () => go('/automations') },
		{ label: t('New automation'), icon: AlarmClock, run: () => go('/automations?new') },
		{ label: t('Memory'), icon: BookOpen, run: () => go('/memory') },
		...places.map(({ place, label, icon }) => ({ label, icon, run: () => visit(place) })),
	]);
</script>

<nav aria-label={t('Chats')} tabindex="-1" bind:this={nav}>
	<header>
		{#if away}
			<IconButton
				icon={ArrowLeft}
				label={t('Back to chats')}
				onclick={() => void handOver(() => visit('chats'), 'nav [data-start] a')}
			/>
			<strong class="truncate">{away.label}</strong>
		{:else}
			<a href="/" title={t('Home')}><img src={logo} alt="" width="20" height="20" /><strong>Keel</strong></a>
		{/if}
		<IconButton icon={Command} label={t('Command palette')} onclick={() => (overlay.open = 'palette')} />
		<IconButton icon={PanelLeft} label={t('Close the sidebar')} onclick={close} />
	</header>
	<div class="top" data-start>
		{#if !away}<Starters />{/if}
		<Search />
	</div>
	{#key shelf.place}<List place={shelf.place} />{/key}
	<footer>
		<span><Button kind="quiet" href="/settings" icon={Settings}>{t('Settings')}</Button></span>
		<IconButton href="/settings/usage" icon={ChartColumn} label={t('Usage')} />
		{#each places as { place, label, icon } (place)}
			{const here = $derived(place === shelf.place)}
			<IconButton {icon} {label} aria-pressed={here} onclick={() => visit(here ? 'chats' : place)} />
		{/each}
	</footer>
</nav>

<style>
	nav {
		display: flex;
		flex: 1;
		flex-direction: column;
		min-height: 0;
		outline: none;
	}

	header,
	footer {
		display: flex;
		flex: none;
		align-items: center;
		padding: 8px;
	}

	header {
		height: var(--bar);
	}

	a {
		display: flex;
		flex: 1;
		align-items: center;
		height: var(--control);
		border-radius: var(--radius);
		color: inherit;
		text-decoration: none;
	}

	img {
		margin: 0 6px;
	}

	strong {
		flex: 1;
		padding-left: 2px;
	}

	.top {
		padding: 0 8px 4px;
	}

	footer {
		gap: 2px;
		border-top: 1px solid var(--line);

		span {
			display: flex;
			flex: 1;
			margin-left: -4px;
		}
	}
</style>
