import { h, request } from 'keel/page';
import { change, merge } from '../merge';
import type { Content, Note } from '../types';

/** A note's fields, kept in step with the server: typing is saved by itself, and others' changes flow in around it. */
export class Draft {
	readonly title = (<input id="title" maxlength="500" autocomplete="off" />) as HTMLInputElement;
	readonly text = (<textarea id="text" />) as HTMLTextAreaElement;
	/** Why the latest save failed. What was typed stays in the fields, and is tried again. */
	failure = '';

	#queue = Promise.resolve();
	#planned = false;
	#composing = false;

	constructor(
		/** As the server last had it. */
		public note: Note,
		readonly onchange: () => void,
	) {
		[this.title.value, this.text.value] = [note.title, note.text];
		for (const field of [this.title, this.text] as HTMLElement[]) {
			field.addEventListener('input', () => this.#syncIn(400));
			field.addEventListener('blur', () => ((this.#composing = false), this.unsaved && this.sync()));
			// Writing to a field would break off a word that an input method is still composing.
			field.addEventListener('compositionstart', () => (this.#composing = true));
			field.addEventListener('compositionend', () => ((this.#composing = false), this.#syncIn(400)));
		}
	}

	get content(): Content {
		return { title: this.title.value, text: this.text.value };
	}

	get unsaved() {
		return this.title.value !== this.note.title || this.text.value !== this.note.text;
	}

	/** Saves what is typed and fetches what is new, after any exchange that is under way. */
	sync() {
		return (this.#queue = this.#queue.then(() => this.#exchange()));
	}

	#syncIn(milliseconds: number) {
		if (!this.#planned) setTimeout(() => ((this.#planned = false), this.sync()), milliseconds);
		this.#planned = true;
		this.onchange();
	}

	async #exchange() {
		if (this.#composing) return;
		const [base, edit] = [this.note, this.content];
		try {
			const note = await (this.unsaved
				? request<Note>(`PUT /notes/${base.id}`, { base, edit })
				: request<Note>(`GET /notes/${base.id}`));
			// If the news has to wait, the next exchange starts from what was sent, and so brings it again.
			this.note = this.#composing ? { ...note, ...edit } : note;
			for (const name of ['title', 'text'] as const) {
				put(this[name], merge(edit[name], this[name].value, this.note[name]));
			}
			this.failure = '';
		} catch (error) {
			this.failure = (error as Error).message;
			if (this.unsaved) this.#syncIn(3000);
		}
		this.onchange();
	}
}

/** Changes only what differs, so the caret and the scroll position stay. */
function put(field: HTMLInputElement | HTMLTextAreaElement, value: string) {
	if (field.value === value) return;
	const { start, end, text } = change(field.value, value);
	field.setRangeText(text, start, end, 'preserve');
}
