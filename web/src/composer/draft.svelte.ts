import { untrack } from 'svelte';
import { Problem, type Api } from '../api/client';
import { chatPath, go, route } from '../frame/route.svelte';
import { Stored } from '../frame/stored.svelte';
import { reason } from '../lang/format';
import { t } from '../lang/lang.svelte';
import { stricter, withholds, type Retention } from '../retention/levels';
import { commandIn, createSession, deliver, discardIfUnused, newId, type Delivery } from './send';
import { upload } from './upload';

interface Saved {
	text: string;
	uploads: Api<'Upload'>[];
	/** What a new chat has chosen. A session keeps its own. */
	settings: Api<'NewSession'>;
	/** For this message alone. */
	retention?: Retention;
	reply_to?: Api<'ReplyTo'>;
	/** Set once it has been sent as it stands, so that sending it again cannot run it twice. */
	id?: string;
}

type How = Pick<Delivery, 'mode' | 'asking'>;

const blank: Saved = { text: '', uploads: [], settings: {}, retention: undefined, reply_to: undefined };

/** The standard retention is no choice, so that a draft with nothing else in it leaves the storage. */
function strictest(...some: (Retention | undefined)[]) {
	return some.some(withholds) ? stricter(...some) : undefined;
}

const offRecord = /^\s*[/／](offrecord|不留痕)/i;

/** What is being written to one session, or to a new one. It is kept until the server has it. */
export class Draft {
	sending = $state(false);
	uploading = $state.raw<File[]>([]);
	/** Why it could not be sent, or a file attached. */
	error = $state('');
	/** What the last command printed. */
	said = $state('');

	#stored: Stored<Saved>;
	/** What is to be kept less than usual lasts as long as the page. The browser stores only the choices made for it. */
	#unstored = $state.raw<Saved>();
	#withheld = false;
	/** The latest error that was due to what the session was doing. */
	#conflict = '';
	#uploaded = Promise.resolve();

	constructor(readonly session?: string) {
		this.#stored = new Stored(`draft.${session ?? 'new'}`, blank);
	}

	get value() {
		return this.#unstored ?? this.#stored.value;
	}

	get empty() {
		return !this.value.text.trim() && this.value.uploads.length === 0;
	}

	change(changed: Partial<Saved>) {
		const value = { ...this.value, id: undefined, ...changed };
		const { text, settings, retention } = value;
		const withheld = this.#withheld || withholds(stricter(retention, settings.retention)) || offRecord.test(text);
		this.#unstored = withheld ? value : undefined;
		try {
			this.#stored.value = withheld ? { ...blank, settings, retention } : value;
		} catch {
			this.error = t('This browser has no room to keep the draft, so a reload would lose it.');
		}
	}

	/** Tells it whether the chat or the turn that it belongs to is kept less than usual. */
	withhold(withheld: boolean) {
		if (withheld === this.#withheld) return;
		this.#withheld = withheld;
		untrack(() => this.change({ id: this.value.id }));
	}

	choose = (settings: Api<'NewSession'>) => this.change({ settings: { ...this.value.settings, ...settings } });

	attach(files: File[], { max_upload, max_uploads }: Pick<Api<'Usual'>, 'max_upload' | 'max_uploads'>) {
		const taken = files.slice(0, Math.max(0, max_uploads - this.value.uploads.length - this.uploading.length));
		this.error = taken.length < files.length ? t('A message takes up to {count} files.', { count: max_uploads }) : '';
		this.uploading = [...this.uploading, ...taken];
		for (const file of taken) this.#uploaded = this.#uploaded.then(() => this.#upload(file, max_upload));
	}

	async #upload(file: File, limit: number) {
		await upload(file, limit).then(
			(stored) => this.change({ uploads: [...this.value.uploads, stored] }),
			(error: unknown) => (this.error = `${this.error}\n${reason(error)}`.trim()),
		);
		this.uploading = this.uploading.filter((other) => other !== file);
	}

	/** A new chat is made with the settings that are given. Returns the session to go on in, if that is another. */
	async send(how: How = {}, settings: Api<'NewSession'> = {}) {
		if (this.empty || this.sending) return;
		[this.sending, this.error, this.said] = [true, '', ''];
		await this.#uploaded;
		const sent = this.error ? undefined : this.session ? this.#deliver(this.session, how) : this.#begin(settings);
		const next = await sent?.catch((error: unknown): undefined => {
			this.error = reason(error);
			if (error instanceof Problem && error.status === 409) this.#conflict = this.error;
		});
		this.sending = false;
		if (next && route.path === (this.session ? chatPath(this.session) : '/')) {
			draftOf(next).#takeOver(this); // It was typed meanwhile.
			go(chatPath(next));
		}
		return next;
	}

	forget = () => this.change(blank);

	/** For when the session waits no more, and so a refusal may point to a card that is gone. */
	dropConflict = () => {
		if (this.error === this.#conflict) this.error = '';
	};

	async #deliver(session: string, how: How) {
		this.change({ id: this.value.id ?? newId() });
		const { text, uploads, retention, reply_to, id } = this.value;
		const outcome = await deliver(session, { text, uploads, retention, reply_to, id, ...how });
		if (reply_to && !outcome && reply_to === this.value.reply_to) this.change({ reply_to: undefined });
		this.#drop(text, uploads);
		if (!outcome || outcome.run_id) this.#spend(retention); // A command that sends nothing is not the next message.
		const next = outcome?.session_id ?? session;
		draftOf(next).said = outcome?.text ?? '';
		return next === session ? undefined : next;
	}

	/** The draft moves to the new session before it is sent, so that a refusal leaves it there. */
	async #begin(settings: Api<'NewSession'>): Promise<string | undefined> {
		const { text, uploads, retention } = this.value;
		const command = await commandIn(text, { agent: settings.agent, project_id: settings.project_id });
		const session = await createSession(settings);
		const moved = draftOf(session.id);
		moved.withhold(withholds(session.retention));
		moved.change({ text, uploads, retention });
		this.#drop(text, uploads);
		const next = await moved.send();
		if (command && (await discardIfUnused(session))) {
			[this.said, this.error] = [moved.said, moved.error];
			this.#takeOver(moved);
			return next;
		}
		const leftOver = this.empty ? undefined : strictest(this.value.retention, session.retention); // It was typed meanwhile.
		this.change({ settings: { project_id: settings.project_id }, retention: leftOver });
		return next ?? session.id;
	}

	#drop(text: string, uploads: Api<'Upload'>[]) {
		const now = this.value;
		this.change({
			text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
			uploads: now.uploads.filter(({ hash }) => !uploads.some((sent) => sent.hash === hash)),
		});
	}

	#spend(retention?: Retention) {
		if (retention && retention === this.value.retention) this.change({ retention: undefined });
	}

	#takeOver(other: Draft) {
		const { text, uploads, retention } = other.value;
		if (other.empty) return;
		this.change({
			text: this.value.text + text,
			uploads: [...this.value.uploads, ...uploads],
			retention: strictest(this.value.retention, retention),
		});
		other.#drop(text, uploads);
		other.#spend(retention);
	}
}

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- Nothing is drawn from the map itself.
const drafts = new Map<string | undefined, Draft>();

export function draftOf(session?: string): Draft {
	const draft = drafts.get(session) ?? new Draft(session);
	drafts.set(session, draft);
	return draft;
}

/** The edit of the message that was sent at a time. It is kept until it is sent or cancelled. */
export const editOf = (at: string) => draftOf(`edit.${at}`);

/** Each draft that this page holds, with those that it keeps out of the storage. */
export const heldDrafts = () => [...drafts.values()].filter(({ empty }) => !empty);

/** For a browser that is signed out. It must then leave the page. */
export function forgetDrafts() {
	for (const key of Object.keys(localStorage)) if (key.startsWith('keel.draft.')) localStorage.removeItem(key);
}
