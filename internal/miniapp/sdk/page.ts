// The module 'keel/page'. It runs in an app's frame, before the app's own code, and trusts the host.
import type * as Page from 'keel/page';
import type { Action, Ask, Asks, Look, News, Recording } from './bridge';
import { Fragment, h, redraw } from './elements';
import { coalesced, guarded, Inbox } from './listeners';

// No Content-Security-Policy governs WebRTC.
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(globalThis, name);

const { port1: host, port2: ours } = new MessageChannel();
const answers = new Map<number, (answer: News & { kind: 'answer' }) => void>();
let asked = 0;

const ask = <T = void, Name extends keyof Asks = keyof Asks>(name: Name, args: Asks[Name]) =>
	new Promise<T>((resolve, reject) => {
		const id = ++asked;
		host.postMessage({ id, name, args } satisfies Ask<Name>);
		answers.set(id, ({ value, failure }) => {
			answers.delete(id);
			if (failure) reject(Object.assign(new Error(failure.message), failure));
			else resolve(value as T);
		});
	});

const query = new URLSearchParams(location.search);
let look: Look = {
	theme: query.get('theme') === 'dark' ? 'dark' : 'light',
	language: query.get('language') === 'zh' ? 'zh' : 'en',
	variables: {},
};
let recording: Recording = { waiting: 0 };

const refreshers: (() => unknown)[] = [];
const watchers: ((recording: Recording) => unknown)[] = [];
const actions = new Inbox<Action>();
const places = new Inbox<string>();

function dress() {
	const root = document.documentElement;
	root.lang = look.language === 'zh' ? 'zh-Hans' : 'en';
	root.dataset.theme = root.style.colorScheme = look.theme;
	for (const [name, value] of Object.entries(look.variables)) root.style.setProperty(name, value);
}

const refresh = () => refreshers.forEach((run) => run());

host.onmessage = ({ data: news }: MessageEvent<News>) => {
	switch (news.kind) {
		case 'answer':
			return answers.get(news.id)?.(news);
		case 'change':
			return refresh();
		case 'action':
			return actions.put(news.action);
		case 'open':
			return places.put(news.at);
		case 'recording':
			recording = news.recording;
			return watchers.forEach((show) => guarded(() => show(recording)));
		case 'look':
			look = news.look;
			return dress();
	}
};

function report(error: unknown) {
	const { message, stack } = error instanceof Error ? error : { message: String(error), stack: undefined };
	ask('fault', { message: message.slice(0, 1000), stack: stack?.slice(0, 2000) }).catch(() => {});
}

function blobOf(body: unknown) {
	if (body === undefined || body instanceof Blob) return body;
	if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) return new Blob([body as BufferSource]);
	if (typeof body === 'string') return new Blob([body], { type: 'text/plain;charset=utf-8' });
	return new Blob([JSON.stringify(body)], { type: 'application/json' });
}

const keel: typeof Page = {
	call: (tool, args = {}) => ask('call', { tool, json: JSON.stringify(args) }),
	request(route, body) {
		const [, method = 'GET', path = ''] = /^(?:([A-Z]+) +)?(.*)$/s.exec(route) ?? [];
		return ask('request', { method, path, body: blobOf(body) });
	},
	onChange(refresh) {
		const run = coalesced(refresh);
		refreshers.push(run);
		void run();
	},
	onAction: actions.listen,
	onOpen: places.listen,
	appearance: () => ({ theme: look.theme, language: look.language }),
	t: (en, zh = en) => (look.language === 'zh' ? zh : en),
	draft: ({ text, file }) => ask('draft', { text, file }),
	openSession: (id) => ask('openSession', { id }),
	card: ({ title, text, at }) => ask('card', { title, text, at }),
	badge: (text) => ask('badge', { text: String(text || '') }),
	download: (file) => ask('download', { file }),
	record: ({ to, seconds = 30 }) => ask('record', { to, seconds }),
	stopRecording: () => ask('stopRecording', {}),
	onRecording(show) {
		watchers.push(show);
		void guarded(() => show(recording));
	},
	h,
	Fragment,
	redraw,
};

Object.assign(globalThis, { keel });
dress();
addEventListener('error', ({ error, message }) => message.startsWith('ResizeObserver') || report(error ?? message));
addEventListener('unhandledrejection', ({ reason }) => report(reason));
// A form that the page does not handle would take the frame elsewhere.
addEventListener('submit', (event) => {
	if (!(event.target instanceof HTMLFormElement && event.target.method === 'dialog')) event.preventDefault();
});
parent.postMessage('keel', '*', [ours]);
