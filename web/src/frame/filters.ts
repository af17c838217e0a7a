import { go, route } from './route.svelte';

/** The parameters of the address, as an object whose fields can be bound. An empty one is left out of the address. */
export const filters = <Name extends string>() =>
	new Proxy({} as Record<Name, string>, {
		get: (_, name) => route.query.get(String(name)) ?? '',
		set(_, name, value: string) {
			go(pathWith({ [name]: value }), { replace: true });
			return true;
		},
	});

/** The present address, with some parameters changed. */
export function pathWith(changed: Record<string, string>) {
	const kept = Object.entries({ ...Object.fromEntries(route.query), ...changed }).filter(([, value]) => value);
	return route.path + (kept.length > 0 ? `?${new URLSearchParams(kept)}` : '');
}
