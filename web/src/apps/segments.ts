// The browser's own store of recorded audio, which outlasts the page.

export interface Segment {
	app: string;
	/** The path of the route that it is for. */
	to: string;
	/** When its recording began, which is also what tells recordings apart. */
	since: number;
	index: number;
	/** Seconds into the recording. */
	start: number;
	audio: Blob;
	/** It is still being recorded, or its page was closed meanwhile. What it has so far can be played. */
	growing?: boolean;
	/** Why the route will not take it. */
	refusal?: string;
}

let opened: Promise<IDBDatabase> | undefined;

const open = () =>
	new Promise<IDBDatabase>((resolve, reject) => {
		const request = indexedDB.open('keel.audio');
		request.onupgradeneeded = () => request.result.createObjectStore('segments', { keyPath: ['since', 'index'] });
		request.onsuccess = () => resolve(request.result);
		request.onerror = () => reject(request.error);
	});

async function commit<T>(work: (store: IDBObjectStore) => IDBRequest<T>) {
	const transaction = (await (opened ??= open())).transaction('segments', 'readwrite');
	const request = work(transaction.objectStore('segments'));
	return new Promise<T>((resolve, reject) => {
		transaction.oncomplete = () => resolve(request.result);
		transaction.onabort = () => reject(transaction.error);
	});
}

export const segments = {
	/** In the order in which they were recorded. */
	all: () => commit<Segment[]>((store) => store.getAll()),
	put: (segment: Segment) => commit((store) => store.put(segment)),
	drop: ({ since, index }: Segment) => commit((store) => store.delete([since, index])),
};
