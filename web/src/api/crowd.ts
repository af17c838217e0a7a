import { on } from 'svelte/events';

/** A browser allows a host six connections. Streams leave two of them for requests. */
const mostStreams = 4;

/** Knows which of this browser's other windows have asked for a stream since this one did. */
export class Crowd {
	readonly #id = Math.random();
	readonly #channel = new BroadcastChannel('keel.streams');
	readonly #later = new Set<number>();

	constructor() {
		this.#channel.onmessage = ({ data: [id, wants] }: MessageEvent<[number, boolean]>) =>
			wants ? this.#later.add(id) : this.#later.delete(id);
		on(window, 'pagehide', () => this.want(false));
	}

	/** Whether the others have all the streams. */
	get full() {
		return this.#later.size >= mostStreams;
	}

	/** Puts this window first, or gives its place up. */
	want(wants: boolean) {
		this.#later.clear();
		this.#channel.postMessage([this.#id, wants]);
	}
}
