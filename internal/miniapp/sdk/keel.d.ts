// All that a Keel app can use. Its server module imports 'keel', and its page imports 'keel/page'.

declare module 'keel' {
	/** The default export of the server module. It has a handler for all that app.json declares, and for nothing else. */
	export interface App {
		/** Arguments have passed the tool's schema. A string is the result as it is; anything else goes as JSON. To fail, throw. */
		// eslint-disable-next-line @typescript-eslint/no-explicit-any
		tools?: Record<string, (args: any) => unknown>;
		/** Keyed like 'GET /items/{id}'. A result goes as JSON, but for Bytes, a reply, or nothing (204). */
		routes?: Record<string, (request: Request) => unknown>;
		/** Gets what follows /name. A string is shown to the user, and a prompt is sent to the model. */
		commands?: Record<string, (args: string) => Later<string | { prompt: string }>>;
		jobs?: Record<string, () => unknown>;
		hooks?: {
			/** Sees a call before it runs. Nothing that it returns can allow or change one. */
			before?: (call: Call) => Later<{ deny: string } | undefined>;
			/** Sees a result before the model does, and may add a note to it or withhold it. */
			after?: (call: Call, result: { text: string; failed: boolean }) => Later<{ note: string } | { deny: string } | undefined>;
		};
	}

	type Later<T> = T | Promise<T>;

	export interface Call {
		tool: string;
		arguments: Record<string, unknown>;
		session: string;
		agent: string;
		dir: string;
	}

	export interface Request {
		method: string;
		path: string;
		/** The {parts} of the route's path. */
		params: Record<string, string>;
		query: Record<string, string>;
		/** The Content-Type. */
		type: string;
		body: Bytes;
		/** Parses the body. If it is not JSON, the request ends with 400. */
		json<T = unknown>(): T;
	}

	/** Binary data. It goes into a BLOB column, and comes out of one. */
	export class Bytes {
		static fromText(text: string): Bytes;
		static fromBase64(base64: string): Bytes;
		readonly size: number;
		text(): string;
		base64(): string;
	}

	export type Value = string | number | boolean | null | undefined | Bytes;

	/**
	 * The app's own SQLite database. Give values as parameters, with a ? for each. What a handler writes
	 * between two awaits is one transaction, which is dropped if it throws.
	 */
	export const db: {
		all<Row = Record<string, Value>>(sql: string, ...values: Value[]): Row[];
		/** The first row, if there is one. */
		get<Row = Record<string, Value>>(sql: string, ...values: Value[]): Row | undefined;
		/** id is the rowid of the latest insert. */
		run(sql: string, ...values: Value[]): { changes: number; id: number };
	};

	/** An answer of a route, with a status or a Content-Type of its own. */
	export function reply(body: unknown, options: { status?: number; type?: string }): unknown;

	/** Throw it to fail with a message for the user, and a status other than 500. */
	export class Refusal extends Error {
		constructor(message: string, status?: number);
	}

	/** In a tool: shows the user a card in the chat, which opens the app's page at a place of its own choosing. */
	export function card(card: { title: string; text?: string; at?: string }): void;

	/** Sets the few characters beside the app's name. Nothing, 0 and '' clear them. */
	export function badge(text?: string | number): void;

	/** The language of Keel itself. */
	export function language(): 'en' | 'zh';

	export function sleep(milliseconds: number): Promise<void>;

	/** Needs the host in capabilities.hosts. A body that is neither a string nor Bytes goes as JSON. */
	export function fetch(url: string, options?: { method?: string; headers?: Record<string, string>; body?: unknown }): Promise<Response>;

	export interface Response {
		ok: boolean;
		status: number;
		/** With names in lower case. */
		headers: Record<string, string>;
		body: Bytes;
		text(): string;
		json<T = unknown>(): T;
	}

	/** Asks the user's model, which has no tools here. Needs capabilities.generate. */
	export function generate(prompt: string, options?: { instructions?: string }): Promise<string>;

	/** Returns the words of a recording, or '' if it has none. Needs capabilities.transcribe. */
	export function transcribe(recording: Bytes): Promise<string>;

	/** Has a job of capabilities.schedules run once, at a time or else now, even if Keel restarts first. An earlier time that is set already stays. */
	export function schedule(job: string, at?: Date): Promise<void>;
}

declare module 'keel/page' {
	/** Calls one of the app's own tools, and returns what that did. */
	export function call<T = unknown>(tool: string, args?: object): Promise<T>;

	/** Asks one of the app's own routes, as in request('POST /items', { text }). JSON comes back parsed, and anything else as a Blob. A failure throws, with its message and its status. */
	export function request<T = unknown>(route: string, body?: unknown): Promise<T>;

	/** Calls a function now, and whenever the app's data, the language or the theme has changed. */
	export function onChange(refresh: () => unknown): void;

	/** Calls a function when the user picks one of the manifest's actions. */
	export function onAction(handle: (action: Action) => unknown): void;

	export interface Action {
		id: string;
		/** The text of the message or the selection. */
		text?: string;
		/** The attachment. */
		file?: File;
		session?: string;
	}

	/** Calls a function when a card opens the page, with that card's `at`. */
	export function onOpen(show: (at: string) => unknown): void;

	/** The theme is also in <html data-theme>, and in CSS variables. */
	export function appearance(): { theme: 'light' | 'dark'; language: 'en' | 'zh' };

	/** Picks the text for the user's language. */
	export function t(en: string, zh?: string): string;

	/** Adds to the message that the user is writing. It is never sent for them. */
	export function draft(content: { text?: string; file?: File }): Promise<void>;

	/** Opens a session, or with no id a new chat. */
	export function openSession(id?: string): Promise<void>;

	/** Shows a card over the chat, which opens the page at a place of its own choosing. */
	export function card(card: { title: string; text?: string; at?: string }): Promise<void>;

	/** Sets the few characters beside the app's name. Nothing, 0 and '' clear them. */
	export function badge(text?: string | number): Promise<void>;

	/** Offers a file for the user to save. */
	export function download(file: File): Promise<void>;

	/**
	 * Records the microphone in segments, each a whole recording. Each is sent as `POST to?index=N&start=SECONDS` until
	 * the route has taken it, so it may come twice. Needs capabilities.microphone.
	 */
	export function record(options: { to: string; seconds?: number }): Promise<void>;

	/** Ends the recording, and returns once all of it is delivered. */
	export function stopRecording(): Promise<void>;

	/** Calls a function now, and whenever a recording starts, stops, or has more or fewer segments waiting. */
	export function onRecording(show: (state: { to?: string; since?: number; waiting: number }) => unknown): void;

	export type Child = Node | string | number | boolean | null | undefined | Child[];

	/** Makes an element, as JSX in a .tsx or .jsx file does. Children that are strings stay text, and props such as onclick are listeners. */
	export function h(tag: string | ((props: never) => Node), props?: object | null, ...children: Child[]): HTMLElement;

	export function Fragment(props: { children?: Child }): Node;

	/** Replaces an element's children, but leaves those that look the same, so a refresh disturbs no selection, click or screen reader. If the focus is lost, it goes to what now has the same id. */
	export function redraw(parent: Element, ...children: (Element | false)[]): void;
}

declare namespace JSX {
	type Element = HTMLElement;
	type IntrinsicElements = Record<string, Record<string, unknown>>;
}
