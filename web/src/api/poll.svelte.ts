import type { Query } from './query.svelte';

/** Fetches again while the component lives and its tab shows. It is for what changes with no topic to announce it. */
export function polled<T>(query: Query<T>, every = 2000) {
	$effect(() => {
		const timer = setInterval(() => document.hidden || query.loading || query.refresh(), every);
		return () => clearInterval(timer);
	});
	return query;
}
