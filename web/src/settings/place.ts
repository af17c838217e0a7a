import { route } from '../frame/route.svelte';

/** The path of a page of the settings, or of one thing on it. */
export const settingsPath = (...parts: string[]) => ['/settings', ...parts.map(encodeURIComponent)].join('/');

/** The thing on a page that the path names, if any. */
export function subject() {
	const name = route.path.split('/')[3] ?? '';
	try {
		return decodeURIComponent(name);
	} catch {
		return name;
	}
}

/** The options of a call whose path has a {name}. */
export const byName = (name: string) => ({ params: { path: { name } } });
