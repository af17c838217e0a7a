// The service worker. It imports only types, since some browsers cannot run a worker that is a module.
import type { components } from '../src/api/schema';

type Notice = components['schemas']['Notice'];

declare const self: ServiceWorkerGlobalScope;
/** The scripts, styles and logo with which the app opens. build.js fills it in. */
declare const firstLoad: string[];

const cacheName = firstLoad.join();

self.addEventListener('install', (event) => {
	event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(['/', ...firstLoad])));
	void self.skipWaiting();
});

self.addEventListener('activate', (event) => event.waitUntil(takeOver()));

async function takeOver() {
	for (const name of await caches.keys()) if (name !== cacheName) await caches.delete(name);
	await self.clients.claim();
}

self.addEventListener('fetch', (event) => {
	const { origin, pathname } = new URL(event.request.url);
	if (event.request.method !== 'GET' || origin !== location.origin) return;
	if (firstLoad.includes(pathname)) {
		event.respondWith(freshOrKept(event.request, pathname));
	} else if (event.request.destination === 'document' && !/^\/(api\/|v1\/|metrics$|healthz$)/.test(pathname)) {
		event.respondWith(freshOrKept(event.request, '/'));
	}
});

/** The copy is only for when Keel is down, which a proxy in front of it says with a status of its own. */
async function freshOrKept(request: Request, path: string) {
	const fresh = await fetch(request).catch(() => undefined);
	if (fresh && fresh.status < 500) return fresh;
	return (await caches.match(path, { cacheName, ignoreVary: true })) ?? fresh ?? Response.error();
}

// A notice comes from an open page or by push. Both have the same tag, so the second replaces the first.
self.addEventListener('message', (event) => event.waitUntil(show(event.data)));

self.addEventListener('push', (event) => {
	const pushed: (Notice & { waiting: number }) | undefined = event.data?.json();
	if (pushed) event.waitUntil(Promise.allSettled([show(pushed), navigator.setAppBadge?.(pushed.waiting)]));
});

async function show({ tag, session_id, title, body }: Notice) {
	const path = session_id ? `/chat/${session_id}` : '/';
	const { held } = await navigator.locks.query();
	if (held?.some(({ name }) => name === path)) return; // A tab that is in view holds the lock of its path.
	await self.registration.showNotification(title, { tag, body, icon: '/icon-192.png', data: path });
}

self.addEventListener('notificationclick', (event) => {
	event.notification.close();
	event.waitUntil(open(event.notification.data));
});

async function open(path: string) {
	const [latest] = await self.clients.matchAll({ type: 'window' });
	latest?.postMessage(path);
	await (latest?.focus() ?? self.clients.openWindow(path));
}
