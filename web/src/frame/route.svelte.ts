import { on } from 'svelte/events';

const here = () => ({ path: location.pathname, query: new URLSearchParams(location.search) });

let current = $state.raw(here());

export const route = {
	get path() {
		return current.path;
	},
	get query() {
		return current.query;
	},
	/** The session on show, if any. */
	get session() {
		return /^\/chat\/(\w+)$/.exec(current.path)?.[1];
	},
};

export const chatPath = (session: string) => `/chat/${session}`;

export const turnPath = (session: string, turn?: number) => chatPath(session) + (turn ? `?turn=${turn}` : '');

export function go(to: string, { replace = false } = {}) {
	const same = to === location.pathname + location.search;
	history[replace || same ? 'replaceState' : 'pushState'](null, '', to);
	current = here();
}

on(window, 'popstate', () => (current = here()));

// So that a plain <a href> is all that a link to a page needs.
on(window, 'click', (event) => {
	const link = event.target instanceof Element ? event.target.closest('a') : null;
	if (!link || link.origin !== location.origin || link.target || link.hasAttribute('download')) return;
	if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
	if (link.pathname.startsWith('/api/')) return;
	event.preventDefault();
	go(link.pathname + link.search);
});
