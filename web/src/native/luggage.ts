import { draftOf, heldDrafts } from '../composer/draft.svelte';

/** What a page takes along when the service has moved to another port, and so to another origin's storage. */
interface Luggage {
	path: string;
	storage: Record<string, string>;
	drafts: { session?: string; value: ReturnType<typeof draftOf>['value'] }[];
}

export function pack() {
	const drafts = heldDrafts().map(({ session, value }) => ({ session, value }));
	const luggage: Luggage = { path: location.pathname + location.search, storage: { ...localStorage }, drafts };
	return JSON.stringify(luggage);
}

/** Comes before the app is loaded, which reads the storage once. Returns the path to go on at. */
export function unpackStorage(packed: string) {
	const { path, storage }: Luggage = JSON.parse(packed);
	localStorage.clear();
	for (const [name, value] of Object.entries(storage)) localStorage.setItem(name, value);
	return path;
}

/** Brings back the drafts that are never stored. */
export function unpackDrafts(packed: string) {
	const { drafts }: Luggage = JSON.parse(packed);
	for (const { session, value } of drafts) {
		const draft = draftOf(session);
		if (draft.value.text === value.text && !draft.empty) continue;
		if (session) draft.withhold(true); // Until its chat says otherwise.
		draft.change(value);
	}
}
