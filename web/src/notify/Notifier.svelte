<!-- @component Tells the user what waits for them: in the title, on the app's badge, and by notifications. -->
<script lang="ts">
	import { on } from 'svelte/events';
	import { all, api } from '../api/client';
	import { connection } from '../api/connection.svelte';
	import { live } from '../api/live.svelte';
	import { Query } from '../api/query.svelte';
	import { go, route } from '../frame/route.svelte';
	import { reason } from '../lang/format';
	import { lock } from './lock';
	import { notifications, tell } from './notifications.svelte';
	import { tab } from './tab.svelte';

	const notices = new Query(() => all((query) => api.GET('/api/notices', { params: { query } })), 'sessions', 'work');
	const count = $derived(notices.value?.length);
	const online = $derived(connection.status === 'online');
	let visibilityState = $state(document.visibilityState);
	let onWatch = $state(false);

	// One tab keeps watch for them all, and so only one holds a stream while it is hidden.
	$effect(() =>
		lock('watch', 'exclusive', () => {
			const release = live.hold();
			onWatch = true;
			return () => (release(), (onWatch = false));
		}),
	);

	$effect(() => {
		tab.elsewhere = notices.value?.filter(({ session_id }) => session_id && session_id !== route.session).length ?? 0;
	});

	// This is how the worker knows what is in view.
	$effect(() => {
		if (visibilityState === 'visible') return lock(route.path, 'shared');
	});

	$effect(() => {
		if (count !== undefined) navigator.setAppBadge?.(count).catch(() => {}); // Only an installed app has one.
	});

	$effect(() => {
		if (onWatch && notifications.on && notices.value) void tell(notices.value);
	});

	$effect(() => {
		if (!notifications.on || !online) return;
		import('./push')
			.then(({ subscribe }) => subscribe())
			.then(() => '', reason)
			.then((failure) => (notifications.pushFailure = failure));
	});

	$effect(() => {
		const workers = navigator.serviceWorker;
		if (!workers) return;
		workers.register('/sw.js').catch(() => {}); // The app works without it, and the next load tries again.
		workers.startMessages();
		return on(workers, 'message', (event) => go((event as MessageEvent<string>).data));
	});
</script>

<svelte:document bind:visibilityState />
<svelte:window onfocus={notifications.recheck} />
<svelte:head><title>{count ? `(${count}) ` : ''}{tab.name ? `${tab.name} · Keel` : 'Keel'}</title></svelte:head>
