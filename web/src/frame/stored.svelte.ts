import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';

/** A value that this browser keeps across reloads, and that all its tabs share. Replace it; do not mutate it. */
export class Stored<T> {
	#key: string;
	#initial: T;
	#json: string | null;
	#notify = () => {};
	#subscribe = createSubscriber((notify) => {
		this.#notify = notify;
		return on(window, 'storage', ({ key, newValue }) => {
			if (key !== this.#key) return;
			this.#json = newValue;
			notify();
		});
	});

	constructor(name: string, initial: T) {
		this.#key = `keel.${name}`;
		this.#initial = initial;
		this.#json = localStorage.getItem(this.#key);
	}

	get value(): T {
		this.#subscribe();
		return this.#json === null ? this.#initial : JSON.parse(this.#json);
	}

	/** If the storage is full this throws, and the value lasts as long as the page. */
	set value(value: T) {
		this.#json = JSON.stringify(value);
		this.#notify();
		if (this.#json === JSON.stringify(this.#initial)) localStorage.removeItem(this.#key);
		else localStorage.setItem(this.#key, this.#json);
	}
}
