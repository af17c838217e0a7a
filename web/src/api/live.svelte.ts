import { on } from 'svelte/events';
import { api, type Api } from './client';
import { connection } from './connection.svelte';
import { Crowd } from './crowd';

export type Topic = keyof Api<'Versions'>;

/** The server speaks every two seconds, so a stream that is silent for this long is dead. */
const patience = 10_000;
const longestPause = 3000;
const betweenGlances = 2000;

/**
 * The page's one stream from the server. A browser allows a host only six, so a hidden tab gives its own up, and a
 * window that is crowded out only glances: it hangs up once it is current, and soon calls again.
 */
class Live {
	versions: Api<'Versions'> = $state({ sessions: 0, settings: 0, work: 0, teams: 0, apps: 0 });

	readonly #crowd = new Crowd();
	#source?: EventSource;
	#shown?: { id: string; hear: (frame: Api<'Frame'>) => void };
	#timer?: ReturnType<typeof setTimeout>;
	#failures = 0;
	#holds = 0;

	start() {
		on(document, 'visibilitychange', () => this.#claim());
		on(window, 'focus', () => this.#claim());
		on(window, 'online', () => this.reconnect());
		this.reconnect();
		this.#crowd.want(!document.hidden);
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
		this.#claim();
		return () => {
			this.#holds--;
			this.#claim();
		};
	}

	reconnect() {
		this.#close();
		const shown = this.#shown;
		const heard = { versions: false, session: !shown };
		this.#source = new EventSource(`/api/events?${new URLSearchParams({ session_id: shown?.id ?? '' })}`);
		this.#source.onerror = () => void this.#lose();
		this.#source.onmessage = ({ data }: MessageEvent<string>) => {
			const frame: Api<'Frame'> = JSON.parse(data);
			if (frame.versions) this.#announce(frame.versions);
			else shown?.hear(frame);
			heard[frame.versions ? 'versions' : 'session'] = true;
			if (this.#crowd.full && heard.versions && heard.session) {
				this.#close();
				this.#after(betweenGlances, () => this.#adjust());
			}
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

	get #wanted() {
		return !document.hidden || this.#holds > 0;
	}

	#claim() {
		this.#crowd.want(this.#wanted);
		this.#adjust();
	}

	#adjust() {
		if (!this.#wanted) this.#close();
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
