import { on } from 'svelte/events';
import { windowKey } from './key';

/** What the desktop app can be asked, each with its answer. The other side is desktop/bridge.go. */
interface Answers {
	arrive: { code: string; luggage: string };
	look: { origin: string; reason: string; path: string; luggage: string };
	leave: undefined;
	title: undefined;
	language: undefined;
	open: undefined;
	/** Empty if the user chose none. */
	folder: string;
	login: boolean;
}

interface Message {
	id?: number;
	event?: 'changed';
	value?: unknown;
	error?: string;
}

interface Port {
	postMessage(text: string): undefined;
}

const host = window as { webkit?: { messageHandlers?: { external?: Port } }; chrome?: { webview?: Port } };

export const port = host.webkit?.messageHandlers?.external ?? host.chrome?.webview;

// Wails holds back all that is sent to a page until it has heard this.
port?.postMessage('wails:runtime:ready');

export const hear = (listener: (message: Message) => void) =>
	on(window, 'keel:window', (event) => listener((event as CustomEvent<Message>).detail));

/** It starts from the clock, so that an answer to an earlier page is not taken for one to this. */
let asked = Date.now();

export function ask<Verb extends keyof Answers>(verb: Verb, text = '') {
	const id = ++asked;
	return new Promise<Answers[Verb]>((resolve, reject) => {
		const stop = hear((answer) => {
			if (answer.id !== id) return;
			stop();
			if (answer.error) reject(new Error(answer.error));
			else resolve(answer.value as Answers[Verb]);
		});
		port?.postMessage(JSON.stringify({ key: windowKey(), id, verb, text }));
	});
}
