/** Fetches the first pages of a list together, so that they join up however it has changed. */
export async function firstPages<T>(count: number, fetch: (cursor: string) => Promise<{ items: T[]; next: string }>) {
	let { items, next } = await fetch('');
	for (let fetched = 1; next && (fetched < count || items.length === 0); fetched++) {
		const page = await fetch(next);
		[items, next] = [[...items, ...page.items], page.next];
	}
	return { items, next };
}
