import { SvelteSet } from 'svelte/reactivity';
import type { Session } from './list';

/** The sessions that are chosen for one action. Those that have left the list no longer count. */
export class Selection {
	open = $state(false);

	#listed: () => Session[];
	#ids = new SvelteSet<string>();
	#anchor = '';

	constructor(listed: () => Session[]) {
		this.#listed = listed;
	}

	get sessions() {
		return this.#listed().filter(({ id }) => this.#ids.has(id));
	}

	has = (id: string) => this.#ids.has(id);

	/** With `range`, all from the one that was toggled last go the same way. */
	toggle(id: string, range = false) {
		const ids = this.#listed().map(({ id }) => id);
		const to = ids.indexOf(id);
		const from = range && ids.includes(this.#anchor) ? ids.indexOf(this.#anchor) : to;
		this.#set(ids.slice(Math.min(from, to), Math.max(from, to) + 1), !this.has(id));
		[this.open, this.#anchor] = [true, id];
	}

	setAll(on: boolean) {
		this.#set(
			this.#listed().map(({ id }) => id),
			on,
		);
	}

	close() {
		this.#ids.clear();
		[this.open, this.#anchor] = [false, ''];
	}

	#set(ids: string[], on: boolean) {
		for (const id of ids) this.#ids[on ? 'add' : 'delete'](id);
	}
}
