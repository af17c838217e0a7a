import { on } from 'svelte/events';
import { api, type Api } from './client';
import { connection } from './connection.svelte';

export type Topic = keyof Api<'Versions'>;

/** The server speaks every two seconds, so a stream that is silent for this long is dead. */
const patience = 10_000;
const longestPause = 3000;

/** The page's one stream from the server. A hidden tab gives it up, since a browser allows a host only six. */
class Live {
	versions: Api<'Versions'> = $state({ sessions: 0, settings: 0, work: 0, teams: 0, apps: 0 });

	#source?: EventSource;
	#shown?: { id: string; hear: (frame: Api<'Frame'>) => void };
	#timer?: ReturnType<typeof setTimeout>;
	#failures = 0;
	#holds = 0;

	start() {
		on(document, 'visibilitychange', () => this.#adjust());
		on(window, 'online', () => this.reconnect());
		this.reconnect();
	}

	/** Adds a session's frames to the stream, in place of any other's, until the result is called. */
	show(id: string, hear: (frame: Api<'Frame'>) => void) {
		const shown = (this.#shown = { id, hear });
		this.reconnect();
		return () =>
			queueMicrotask(() => {
				if (this.#shown !== shown) return;
				this.#shown = undefined;
				this.reconnect();
			});
	}

	/** Keeps the stream while the tab is hidden, until the result is called. */
	hold() {
		this.#holds++;
		this.#adjust();
		return () => {
			this.#holds--;
			this.#adjust();
		};
	}

	reconnect() {
		this.#close();
		const shown = this.#shown;
		this.#source = new EventSource(`/api/events?${new URLSearchParams({ session_id: shown?.id ?? '' })}`);
		this.#source.onerror = () => void this.#lose();
		this.#source.onmessage = ({ data }: MessageEvent<string>) => {
			const frame: Api<'Frame'> = JSON.parse(data);
			if (frame.versions) this.#announce(frame.versions);
			else shown?.hear(frame);
		};
		this.#after(patience, () => void this.#lose());
	}

	#announce(versions: Api<'Versions'>) {
		Object.assign(this.versions, versions);
		if (connection.status === 'offline') connection.returns++;
		connection.status = 'online';
		this.#failures = 0;
		this.#after(patience, () => void this.#lose());
		this.#adjust();
	}

	#adjust() {
		if (document.hidden && this.#holds === 0) this.#close();
		else if (!this.#source) this.reconnect();
	}

	/** A stream does not say why it failed, so a plain request finds out. */
	async #lose() {
		this.#close();
		await api.GET('/api/sign-in', { signal: AbortSignal.timeout(longestPause) }).catch(() => {});
		if (connection.status === 'signed-out' || this.#source) return;
		connection.status = 'offline';
		this.#after(Math.min(250 * 2 ** this.#failures++, longestPause), () => this.#adjust());
	}

	#after(ms: number, run: () => void) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(run, ms);
	}

	#close() {
		clearTimeout(this.#timer);
		this.#source?.close();
		this.#source = undefined;
	}
}

export const live = new Live();
