/** A value that this browser keeps across reloads, and that all its tabs share. Make one for each name. */
export class Stored<T> {
	#key: string;
	#initial: T;
	#value: T;

	constructor(name: string, initial: T) {
		this.#key = `keel.${name}`;
		this.#initial = initial;
		this.#value = $state.raw(this.#parse(localStorage.getItem(this.#key)));
		addEventListener('storage', ({ key, newValue }) => key === this.#key && (this.#value = this.#parse(newValue)));
	}

	#parse(json: string | null): T {
		return json === null ? this.#initial : JSON.parse(json);
	}

	get value(): T {
		return this.#value;
	}

	/** If the storage is full this throws, and the value lasts as long as the page. */
	set value(value: T) {
		const json = JSON.stringify((this.#value = value));
		if (json === JSON.stringify(this.#initial)) localStorage.removeItem(this.#key);
		else localStorage.setItem(this.#key, json);
	}
}
