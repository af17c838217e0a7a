/** Runs an app's function, and reports its failure as uncaught without disturbing the caller. */
export async function guarded(run: () => unknown) {
	try {
		await run();
	} catch (error) {
		reportError(error);
	}
}

/** Calls that come during a run become one more run after it, so an old result never lands on a newer one. */
export function coalesced(refresh: () => unknown) {
	let [running, stale] = [false, false];
	return async () => {
		stale = true;
		if (running) return;
		running = true;
		while (stale) {
			stale = false;
			await guarded(refresh);
		}
		running = false;
	};
}

/** Things that wait until the page has a handler for them. */
export class Inbox<T> {
	#waiting: T[] = [];
	#handlers: ((item: T) => unknown)[] = [];

	put(item: T) {
		if (this.#handlers.length === 0) this.#waiting.push(item);
		for (const handle of this.#handlers) void guarded(() => handle(item));
	}

	listen = (handle: (item: T) => unknown) => {
		this.#handlers.push(handle);
		// The rest of the page's module runs first.
		queueMicrotask(() => this.#waiting.splice(0).forEach((item) => this.put(item)));
	};
}
