type Change<T> = (old: T | undefined) => T | undefined;

/** What a save may send beside the settings. */
export interface Consent {
	confirm_full?: boolean;
}

/** A value that a control shows, and the way to change it. Undefined means that it is not set. */
export class Setting<T> {
	constructor(
		readonly value: T | undefined,
		/** The change is given the value as it is once all earlier saves have ended. */
		readonly update: (change: Change<T>, consent?: Consent) => Promise<unknown>,
		/** Its key in config.toml, if it is there. */
		readonly key = '',
		/** What applies while it is not set. */
		readonly usual?: T,
	) {}

	save = (value: T | undefined, consent?: Consent) => this.update(() => value, consent);

	/** One key of a table, or one item of a list. */
	at<Key extends keyof T & (string | number)>(key: Key): Setting<NonNullable<T[Key]>> {
		const keyIn = (whole: T | undefined) =>
			Array.isArray(whole) ? (placeOf(this.value?.[key], whole, Number(key)) as Key) : key;
		const of = (whole: T | undefined) => whole?.[keyIn(whole)] as NonNullable<T[Key]> | undefined;
		return new Setting(
			of(this.value),
			(change, consent) => this.update((old) => withMember(old, keyIn(old), change(of(old))), consent),
			this.key ? `${this.key}.${key}` : String(key),
			of(this.usual),
		);
	}

	/** The same setting, in the form that a control takes. */
	as<Form>(read: (value: T) => Form, write: (form: Form) => T | undefined): Setting<Form> {
		const shown = (value: T | undefined) => (value === undefined ? undefined : read(value));
		const stored = (form: Form | undefined) => (form === undefined ? undefined : write(form));
		return new Setting(
			shown(this.value),
			(change, consent) => this.update((old) => stored(change(shown(old))), consent),
			this.key,
			shown(this.usual),
		);
	}
}

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Where an item is now. A save that came first may have moved it, or changed it where it was. */
export function placeOf(item: unknown, list: unknown[], was: number) {
	const now = same(list[was], item) ? was : list.findIndex((each) => same(each, item));
	return now < 0 ? was : now;
}

function withMember<T>(whole: T | undefined, key: string | number, member: unknown): T {
	return (Array.isArray(whole) ? whole.with(Number(key), member) : { ...whole, [key]: member }) as T;
}

let latest: Promise<unknown> = Promise.resolve();

/** Runs a save after those before it. Leaving one field for a click on the next starts two at once. */
export const inTurn = (save: () => Promise<unknown>) => (latest = latest.then(save, save));

/** What the server shows in place of a text that holds a secret. */
export const mask = '********';
