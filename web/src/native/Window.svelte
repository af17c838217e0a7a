<!-- @component Ties the page to the desktop app's window, and says why the service is down. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { connection } from '../api/connection.svelte';
	import { live } from '../api/live.svelte';
	import { go, route } from '../frame/route.svelte';
	import { language } from '../lang/lang.svelte';
	import { ask, hear } from './bridge';
	import { followLink, withoutLinkMenu } from './links';
	import { pack, unpackDrafts } from './luggage';

	let reason = $state('');
	/** The app can always sign in again. A page that was never let in does not try, or it would try for ever. */
	let admitted = false;

	async function look() {
		const { origin, path, luggage, ...sight } = await ask('look');
		reason = sight.reason;
		if (luggage) unpackDrafts(luggage);
		if (path) go(path);
		if (!origin) return;
		const moved = new URL(origin).origin !== location.origin; // That leaves out port 80.
		if (moved || (admitted && connection.status === 'signed-out')) await ask('leave', pack());
		else if (connection.status === 'offline') live.reconnect();
	}

	$effect(() => {
		void untrack(look);
		return hear(({ event }) => event === 'changed' && look());
	});

	$effect(() => void ask('language', language()));

	$effect(() => {
		const retitle = () => void ask('title', document.title);
		const observer = new MutationObserver(retitle);
		observer.observe(document.querySelector('title') ?? document.head, { childList: true });
		retitle();
		return () => observer.disconnect();
	});

	$effect(() => {
		admitted ||= connection.status === 'online';
		if (route.path === '/sign-in') location.replace('/window');
		else if (connection.status === 'signed-out') void untrack(look);
	});
</script>

<svelte:document onclick={followLink} onauxclick={followLink} oncontextmenu={withoutLinkMenu} />

{#if reason}<p role="status">{reason.trim()}</p>{/if}

<style>
	p {
		max-height: 30vh;
		padding: 4px 16px 8px;
		overflow: auto;
		font-size: var(--type-small);
		color: var(--warn);
		text-align: center;
		white-space: pre-wrap;
		overflow-wrap: anywhere;
		background: var(--warn-soft);
	}
</style>
