import { api, body } from '../api/client';
import { t } from '../lang/lang.svelte';

const base64url = (bytes: ArrayBuffer | null) =>
	btoa(String.fromCharCode(...new Uint8Array(bytes ?? new ArrayBuffer(0)))).replace(
		/[+/=]/g,
		(sign) => ({ '+': '-', '/': '_' })[sign] ?? '',
	);

/** It is safe to repeat, and mends a subscription that a new sign-in, a new key or the browser has ended. */
export async function subscribe() {
	const { pushManager } = await navigator.serviceWorker.ready;
	if (!pushManager) throw new Error(t('This browser has no Web Push.'));
	const { key } = await body(api.POST('/api/push/key'));
	const old = await pushManager.getSubscription();
	if (old && base64url(old.options.applicationServerKey) !== key) await old.unsubscribe();
	const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
	const keys = { p256dh: base64url(subscription.getKey('p256dh')), auth: base64url(subscription.getKey('auth')) };
	await api.PUT('/api/push/subscription', { body: { endpoint: subscription.endpoint, ...keys } });
}

export async function unsubscribe() {
	const { pushManager } = await navigator.serviceWorker.ready;
	await (await pushManager?.getSubscription())?.unsubscribe();
	await api.DELETE('/api/push/subscription');
}
