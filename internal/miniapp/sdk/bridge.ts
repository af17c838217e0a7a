// What an app's page and Keel's own page say to each other. The app's page opens a MessageChannel, and posts one end
// to its parent before any of the app's code runs.

export interface Card {
	title: string;
	text?: string;
	at?: string;
}

export interface Action {
	id: string;
	text?: string;
	file?: File;
	session?: string;
}

export interface Look {
	theme: 'light' | 'dark';
	language: 'en' | 'zh';
	/** The custom properties of the user's theme. */
	variables: Record<string, string>;
}

export interface Recording {
	to?: string;
	since?: number;
	waiting: number;
}

/** What a page may ask for, each with its arguments. The app can send anything, so the host checks them all. */
export interface Asks {
	call: { tool: string; json: string };
	request: { method: string; path: string; body?: Blob };
	draft: { text?: string; file?: File };
	openSession: { id?: string };
	card: Card;
	badge: { text: string };
	download: { file: File };
	record: { to: string; seconds: number };
	stopRecording: object;
	/** An error that the page did not catch. */
	fault: { message: string; stack?: string };
}

export interface Ask<Name extends keyof Asks = keyof Asks> {
	id: number;
	name: Name;
	args: Asks[Name];
}

/** What the host tells a page. */
export type News =
	| { kind: 'answer'; id: number; value?: unknown; failure?: { message: string; status?: number } }
	| { kind: 'look'; look: Look }
	| { kind: 'change' }
	| { kind: 'action'; action: Action }
	| { kind: 'open'; at: string }
	| { kind: 'recording'; recording: Recording };
