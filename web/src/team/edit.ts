import { Stored } from '../frame/stored.svelte';

type Texts = Record<string, string>;

const stores = new Map<string, Stored<unknown>>();

const differing = <T extends Texts>(some: Partial<T>, from: T) =>
	Object.entries(some).filter(([field, text]) => text !== from[field]);

/** What has been typed over some texts that others can change too. The browser keeps it until it is saved or dropped. */
export class Edit<T extends Texts> {
	/** The texts are then about to change, so typing that matches them is kept too. */
	saving = false;

	#kept: Stored<{ from: T; typed: Partial<T> } | null>;
	#now: () => T;

	constructor(name: string, now: () => T) {
		if (!stores.has(name)) stores.set(name, new Stored(`draft.${name}`, null));
		[this.#kept, this.#now] = [stores.get(name) as Stored<null>, now];
	}

	/** Only the fields that the user has changed, so that saving undoes nobody's change to another. */
	get typed() {
		return this.#kept.value?.typed;
	}

	get value(): T {
		return { ...this.#now(), ...this.typed };
	}

	/** The texts that somebody else has changed since the typing began, as they are now. */
	get theirs(): string[] {
		const from = this.#kept.value?.from;
		return from ? differing(this.#now(), from).map(([, text]) => text) : [];
	}

	change = (changed: Partial<T>) => {
		const from = this.#kept.value?.from ?? this.#now();
		const all = { ...this.typed, ...changed };
		const typed = this.saving ? Object.entries(all) : differing(all, this.#now());
		this.#kept.value = typed.length > 0 ? { from, typed: Object.fromEntries(typed) as Partial<T> } : null;
	};

	drop() {
		this.#kept.value = null;
	}
}
