import { untrack } from 'svelte';
import { reason } from '../lang/format';
import { connection } from './connection.svelte';
import { live, type Topic } from './live.svelte';

/**
 * Something fetched, and kept current for as long as the component that made it lives. It is fetched again when a
 * topic changes, when the connection returns, or when any state changes that `load` reads before its first await.
 * The last value stays meanwhile, and an answer never replaces a later one.
 */
export class Query<T> {
	value = $state.raw<T>();
	error = $state<string>();
	loading = $state(true);

	#load: () => Promise<T>;
	#asked = 0;
	#answered = 0;

	constructor(load: () => Promise<T>, ...topics: Topic[]) {
		this.#load = load;
		$effect(() => {
			void [connection.returns, topics.map((topic) => live.versions[topic])];
			if (ready()) void this.refresh();
		});
	}

	refresh = async () => {
		const turn = ++this.#asked;
		untrack(() => (this.loading = true));
		const outcome = await this.#load().then(
			(value) => ({ value, error: undefined }),
			(error: unknown) => ({ error: reason(error) }),
		);
		if (turn < this.#answered) return;
		this.#answered = turn;
		Object.assign(this, outcome, { loading: turn < this.#asked });
	};

	/** Shows what a change answered with, ahead of all that is on its way. */
	set(value: T) {
		this.#answered = ++this.#asked;
		Object.assign(this, { value, error: undefined, loading: false });
	}
}

/** Nothing is fetched before the first versions have come, or a change in between could be missed. */
const begun = $derived(connection.status === 'online' || connection.status === 'offline');
const ready = () => begun;

/** A query that the whole app shares, and that lives as long as the page. */
export function shared<T>(load: () => Promise<T>, ...topics: Topic[]): Query<T> {
	let query!: Query<T>;
	$effect.root(() => void (query = new Query(load, ...topics)));
	return query;
}
