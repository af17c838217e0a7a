// The only way from an app's page to the server: its own tools and routes.
import { send } from '../api/client';

/** Returns the address of one of an app's routes, and refuses a path that any reader could take to lead elsewhere. */
export function routeUrl(app: string, path: string) {
	const root = `/api/apps/${app}/http`;
	const url = new URL(root + path, location.origin);
	if (!url.pathname.startsWith(`${root}/`) || /(\/|%2f|%5c)(\.|%2e){2}(\/|%2f|%5c|$)/i.test(url.pathname)) {
		throw new Error(`${path} is not a path of this app's routes.`);
	}
	return url;
}

/** A route chooses its own status, so its 401 signs nobody out, and its redirect is not followed. */
export const askRoute = (url: URL, method: string, body?: Blob) =>
	send(url.href, {
		method,
		body,
		headers: body && { 'Content-Type': body.type || 'application/octet-stream' },
		redirect: 'error',
	});
