import { api, body, type Api } from '../api/client';
import { connection } from '../api/connection.svelte';
import { polled } from '../api/poll.svelte';
import { Query } from '../api/query.svelte';

/** After this many milliseconds away, coming to Home is a new visit. */
const absence = 30 * 60_000;
const step = 10;
const mostItems = 200;

/**
 * Where the list of what has finished begins. The server's mark moves on as soon as the user has looked, so a visit keeps
 * its own: nothing vanishes while it is being read, or on the way back from a transcript.
 */
const visit = { since: undefined as string | undefined, leftAt: 0 };

const dayBefore = (time: string) => new Date(Date.parse(time) - 86_400_000).toISOString();

export const total = (parts: object) => Object.values(parts).reduce((sum: number, part) => sum + part.count, 0);

/** Home as the server has it, for as long as the component that made it lives. */
export class Home {
	#limit = $state(step);

	// No topic announces a pairing request or a failed delivery.
	readonly query = polled(new Query(() => this.#load(), 'sessions', 'work'), 5000);

	constructor() {
		if (Date.now() - visit.leftAt > absence) visit.since = undefined;
		$effect(() => () => (visit.leftAt = Date.now()));
	}

	get isEmpty() {
		const home = this.query.value;
		if (!home) return !this.query.error || connection.status !== 'online'; // A failure is something to tell.
		return total(home.needs) + total(home.finished) + total(home.running) + home.next.count === 0;
	}

	/** Absent once the parts are as long as they get. */
	get showMore() {
		return this.#limit < mostItems ? () => (this.#limit = Math.min(mostItems, this.#limit + 2 * step)) : undefined;
	}

	markSeen = ({ at }: Api<'Home'>) => api.POST('/api/home/seen', { body: { at } });

	async clear(shown: Api<'Home'>) {
		await this.markSeen(shown);
		await this.#begin(shown.at);
	}

	/** Brings back a day more of what has been seen. */
	showEarlier = ({ since }: Api<'Home'>) => this.#begin(dayBefore(since));

	#begin(since: string) {
		visit.since = since;
		return this.query.refresh();
	}

	async #load(): Promise<Api<'Home'>> {
		const home = await body(api.GET('/api/home', { params: { query: { since: visit.since, limit: this.#limit } } }));
		visit.since ??= home.since;
		return home;
	}
}
