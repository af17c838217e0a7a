import type { Page } from '@playwright/test';
import { createECDH } from 'node:crypto';
import { expect, test, type Keel } from './keel';
import { call } from './model';

test.use({ serviceWorkers: 'allow' });

// No browser here may subscribe to a real push service. Unless a test says otherwise, it has none.
test.beforeEach(async ({ context, model }) => {
	model.on('', call('ask_user', { question: 'Which day?' }), { text: 'Done.' });
	await context.addInitScript(() => {
		if (window.PushManager) PushManager.prototype.subscribe = () => Promise.reject(new Error('no push service'));
	});
});

const shown = (page: Page) =>
	page.evaluate(async () => {
		const notifications = await (await navigator.serviceWorker.ready).getNotifications();
		return notifications.map(({ title, body }) => `${title}: ${body}`).sort();
	});

const toggle = (page: Page) => page.getByRole('switch', { name: 'Notifications' });

async function turnOn(page: Page) {
	await page.context().grantPermissions(['notifications']);
	await page.goto('/settings/general');
	await toggle(page).check();
}

async function waiting(keel: Keel, title: string) {
	const session = await keel.session({ title });
	return { session, run: (await keel.ask(session, 'Go')).id };
}

test('the app can be installed, and opens to the banner while Keel is down', async ({ page, keel, tolerate }) => {
	tolerate(/net::ERR_/);
	await keel.session({ title: 'Private' });
	await page.goto('/');
	await page.waitForFunction(() => navigator.serviceWorker.controller);
	const { errors, data } = await (await page.context().newCDPSession(page)).send('Page.getAppManifest');
	expect(errors).toEqual([]);
	for (const { src, sizes } of JSON.parse(data ?? '').icons) {
		const png = await (await page.request.get(src)).body();
		expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
	}

	await keel.kill();
	await page.goto('/');
	await expect(page.getByText('Disconnected from Keel')).toBeVisible();
	await keel.start();
	await expect(page.getByRole('link', { name: 'Private' })).toBeVisible();

	const kept = await page.evaluate(async () => {
		const cache = await caches.open((await caches.keys())[0]);
		await cache.put('/', new Response('An older build'));
		return (await cache.keys()).map(({ url }) => new URL(url).pathname);
	});
	expect(kept.filter((path) => !path.startsWith('/assets/'))).toEqual(['/']);
	await page.reload();
	await expect(page.getByRole('link', { name: 'Private' })).toBeVisible();
});

test('a wait that is out of view is counted and notified, until it ends', async ({ page, context, keel }) => {
	await turnOn(page);
	await expect(page.getByText('only while Keel is open')).toBeVisible();
	const inView = await keel.session({ title: 'In view' });
	const other = await context.newPage();
	await other.goto(`/chat/${inView}`);
	await expect(other.getByRole('link', { name: 'In view' })).toBeVisible();
	const watch = await page.evaluate(async () => {
		const { held = [], pending = [] } = await navigator.locks.query();
		return [held, pending].map((locks) => locks.filter(({ name }) => name === 'watch').length);
	});
	expect(watch).toEqual([1, 1]);

	await keel.ask(inView, 'Go');
	const trip = await waiting(keel, 'Trip');
	await expect(page).toHaveTitle(/^\(2\) /);
	await expect.poll(() => shown(page)).toEqual(['Trip: Which day?']);
	await keel.api(`POST /api/runs/${trip.run}/stop`);
	await expect.poll(() => shown(page)).toEqual([]);

	await test.step('another tab takes over the watch, also while it is hidden', async () => {
		await other.evaluate(() => {
			Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: 'hidden' } });
			document.dispatchEvent(new Event('visibilitychange'));
		});
		await page.close();
		await waiting(keel, 'Budget');
		await expect.poll(() => shown(other)).toEqual(['Budget: Which day?']);
	});
});

test('a push is shown once with the page’s own, and a click opens its session', async ({ page, context, keel }) => {
	await turnOn(page);
	const { session } = await waiting(keel, 'Trip');
	await expect.poll(() => shown(page)).toEqual(['Trip: Which day?']);

	const cdp = await context.newCDPSession(page);
	const registrationId = await new Promise<string>((resolve) => {
		cdp.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [one] }) => one && resolve(one.registrationId));
		void cdp.send('ServiceWorker.enable');
	});
	const [notice] = (await keel.api('GET /api/notices')).items;
	const data = JSON.stringify({ ...notice, body: 'By push', waiting: 1 });
	await cdp.send('ServiceWorker.deliverPushMessage', { origin: keel.url, registrationId, data });
	await expect.poll(() => shown(page)).toEqual(['Trip: By push']);

	// Nothing can click a real one, and a click that is made up may not focus a window.
	await context.serviceWorkers()[0].evaluate(`registration.getNotifications().then(([notification]) => {
		const click = new NotificationEvent('notificationclick', { notification });
		dispatchEvent(Object.assign(click, { waitUntil: (work) => work.catch(() => {}) }));
	})`);
	await expect(page).toHaveURL(`/chat/${session}`);
	await expect.poll(() => shown(page)).toEqual([]);
});

test('turning notifications on and off subscribes and unsubscribes', async ({ page, keel }) => {
	const keys = { p256dh: [...createECDH('prime256v1').generateKeys()], auth: Array(16).fill(251) };
	const endpoint = keel.url.replace('http', 'https');
	await turnOn(page);
	await expect(page.getByText('only while Keel is open')).toBeVisible();
	await page.evaluate(
		([endpoint, keys]) => {
			const getKey = (name: keyof typeof keys) => new Uint8Array(keys[name]).buffer;
			PushManager.prototype.subscribe = async () => ({ endpoint, getKey }) as PushSubscription;
		},
		[endpoint, keys] as const,
	);
	for (const method of ['DELETE', 'PUT']) {
		const sent = page.waitForRequest(
			(request) => request.method() === method && request.url().endsWith('/subscription'),
		);
		await toggle(page).click();
		expect((await (await sent).response())?.status()).toBe(204);
	}
	await expect(page.getByText('only while Keel is open')).toBeHidden();
});

test('the setting says why a page over plain HTTP cannot notify', async ({ page }) => {
	await page.addInitScript(() => {
		Object.defineProperty(window, 'isSecureContext', { value: false });
		for (const name of ['serviceWorker', 'locks', 'setAppBadge']) Reflect.deleteProperty(Navigator.prototype, name);
	});
	await page.goto('/settings/general');
	await expect(page.getByText('only over HTTPS')).toBeVisible();
	await expect(toggle(page)).toBeDisabled();
});
