import type { Api } from '../api/client';
import { Stored } from '../frame/stored.svelte';

const wanted = new Stored('notify', false);

/** What was told before a reload, or by another tab, is not told again. */
const told = new Stored<string[]>('told', []);
const supported = 'Notification' in window && 'serviceWorker' in navigator;
let permission = $state(supported ? Notification.permission : 'default');

export const notifications = $state({
	/** Why a closed app cannot be told, if an attempt has shown that. */
	pushFailure: '',

	get obstacle() {
		if (!isSecureContext) return 'insecure';
		return !supported ? 'unsupported' : permission === 'denied' ? 'blocked' : undefined;
	},
	get on() {
		return wanted.value && permission === 'granted';
	},
	async turn(on: boolean) {
		if (on) permission = await Notification.requestPermission();
		wanted.value = on && permission === 'granted';
	},
	/** The user may have changed it in the browser's own settings. */
	recheck() {
		if (supported) permission = Notification.permission;
	},
});

/** Has the worker show the notices that are new, and takes back those that have been answered. */
export async function tell(notices: Api<'Notice'>[]) {
	const registration = await navigator.serviceWorker.ready;
	const shown = await registration.getNotifications();
	const open = notices.map(({ tag }) => tag);
	for (const notice of notices) if (!told.value.includes(notice.tag)) registration.active?.postMessage(notice);
	told.value = open;
	for (const notification of shown) if (!open.includes(notification.tag)) notification.close();
}
