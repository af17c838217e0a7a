import { request } from '../api/client';
import { ask, port } from './bridge';
import { keyName } from './key';
import { unpackStorage } from './luggage';

/** Signs the desktop app's window in. The app opens /window with its key, and opens it again if this fails. */
export async function arrive() {
	if (!port) return location.replace('/');
	if (location.hash) sessionStorage.setItem(keyName, location.hash.slice(1));
	const { code, luggage } = await ask('arrive');
	await request('/sign-in', { method: 'POST', body: new URLSearchParams({ code }) });
	location.replace(luggage ? unpackStorage(luggage) : '/');
}
