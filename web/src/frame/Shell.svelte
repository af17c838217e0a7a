<script lang="ts">
	import { untrack } from 'svelte';
	import { stage } from '../apps/apps.svelte';
	import Chat from '../chat/Chat.svelte';
	import { t } from '../lang/lang.svelte';
	import Notifier from '../notify/Notifier.svelte';
	import Shortcuts from '../palette/Shortcuts.svelte';
	import Sidebar from '../sidebar/Sidebar.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import { narrow, sidebar } from './layout.svelte';
	import { pages } from './pages';
	import { route } from './route.svelte';
	import TopBar from './TopBar.svelte';

	const page = $derived(pages.find(({ path }) => `${route.path}/`.startsWith(`${path}/`)));
	const covered = $derived(narrow.current && sidebar.open);

	/** The width that the page and an app share. */
	let room = $state(innerWidth);
	let staged = $state(false);

	$effect.pre(() => {
		if (stage.shown) staged = true;
		if (stage.inChat) stage.session = route.session;
	});

	function closeDrawer() {
		if (covered) sidebar.open = false;
	}

	$effect(() => {
		void route.query; // It is new after each move, even to the same place.
		untrack(closeDrawer);
	});
</script>

<svelte:window onkeydown={(event) => event.key === 'Escape' && !event.defaultPrevented && closeDrawer()} />

<div class="shell">
	<div class={['side', { drawer: narrow.current, open: sidebar.open }]} inert={!sidebar.open}><Sidebar /></div>
	{#if covered}<button class="scrim" aria-label={t('Close the sidebar')} onclick={closeDrawer}></button>{/if}
	<div class="pages" inert={covered} bind:clientWidth={room}>
		<main hidden={!!stage.full || stage.covers}>
			{#if stage.full}<!-- The stage shows it. -->
			{:else if page}
				<Lazy load={page.load} />
			{:else if route.session || route.path === '/'}
				{#key route.session}<Chat id={route.session} />{/key}
			{:else}
				<TopBar />
				<Empty title={t('There is no such page')}>
					{#snippet action()}<Button href="/">{t('New chat')}</Button>{/snippet}
				</Empty>
			{/if}
		</main>
		{#if staged}<Lazy load={() => import('../apps/Stage.svelte')} {room} />{/if}
	</div>
</div>
<Shortcuts />
<Notifier />

<style>
	.shell {
		position: relative;
		display: flex;
		flex: 1;
		min-height: 0;
	}

	.side {
		display: none;
		flex: none;
		flex-direction: column;
		width: 268px;
		border-right: 1px solid var(--line);
		background: var(--surface-side);

		&.open {
			display: flex;
		}
	}

	.drawer {
		position: absolute;
		z-index: 21;
		inset: 0 auto 0 0;
		width: min(304px, 85vw);
		box-shadow: var(--shadow-high);
		transition: translate var(--quick) ease-out;

		@starting-style {
			translate: -40px;
		}
	}

	.scrim {
		position: absolute;
		z-index: 20;
		inset: 0;
		background: var(--scrim);
	}

	.pages,
	main:not([hidden]) {
		display: flex;
		flex: 1;
		min-width: 0;
	}

	main {
		flex-direction: column;
	}
</style>
