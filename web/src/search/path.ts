/** The search page, for some words. It is apart from the rest, which is not in the first load. */
export function searchPath(words: string, agent = '') {
	return `/search?${new URLSearchParams({ q: words, ...(agent && { agent }) })}`;
}
