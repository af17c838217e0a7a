// Keel's side of the bridge: what it does for an app's page.
import type { Asks, News } from '../../../internal/miniapp/sdk/bridge';
import { api, body, byId, Problem } from '../api/client';
import { draftOf } from '../composer/draft.svelte';
import { chatPath, go } from '../frame/route.svelte';
import { reason } from '../lang/format';
import { t } from '../lang/lang.svelte';
import { save } from '../ui/download';
import { attempt, toast } from '../ui/toast.svelte';
import { appNamed, apps, stage, titleOf } from './apps.svelte';
import { check } from './checks';
import { recorder } from './recorder.svelte';
import { askRoute, routeUrl } from './routes';

type Services = { [Name in keyof Asks]: (args: Asks[Name]) => unknown };

/** What a page's frame does for the bridge. */
export interface View {
	showFault: (message: string) => void;
	/** Brings the last chat into view, and the app beside it if both fit. */
	showChat: () => void;
}

/** Returns a function that says yes at most five times in ten seconds. */
function sparingly() {
	let recent: number[] = [];
	return () => {
		recent = recent.filter((at) => at > Date.now() - 10_000);
		return recent.length < 5 && recent.push(Date.now()) > 0;
	};
}

function services(id: string, view: View): Services {
	const [mayToast, mayLog] = [sparingly(), sparingly()];
	const name = () => titleOf(id);
	const inUse = () => stage.shown === id && !document.hidden && navigator.userActivation.isActive;

	function offer(text: string, label: string, run: () => unknown) {
		if (mayToast()) toast(text, { action: { label, run: () => attempt(run) } });
	}

	/** What reaches outside the frame happens at once only while the user is at it. Otherwise it is offered. */
	const ifWanted = (text: string, run: () => unknown) => (inUse() ? run() : offer(text, t('Allow'), run));

	return {
		async call({ tool, json }) {
			const declared = appNamed(id)?.manifest.tools?.find(({ name }) => name === tool);
			if (!declared) throw new Error(`app.json declares no tool named ${tool}.`);
			const params = { path: { id, name: tool } };
			const { value } = await body(api.POST('/api/apps/{id}/tools/{name}', { params, body: JSON.parse(json) }));
			if (declared.effect !== 'read') void apps.refresh();
			return value;
		},
		async request({ method, path, body }) {
			const response = await askRoute(routeUrl(id, path), method, body);
			if (method !== 'GET') void apps.refresh();
			if (response.status === 204) return;
			return /^application\/json\b/.test(response.headers.get('Content-Type') ?? '')
				? response.json()
				: response.blob();
		},
		draft: ({ text, file }) =>
			ifWanted(t('{name} has something to add to your message.', { name: name() }), async () => {
				const draft = draftOf(stage.session);
				if (text) draft.change({ text: draft.value.text.replace(/(.)$/, '$1\n') + text });
				if (file) draft.attach([file], await body(api.GET('/api/defaults')));
				view.showChat();
			}),
		openSession: ({ id: session }) =>
			ifWanted(t('{name} wants to open a chat.', { name: name() }), () => go(session ? chatPath(session) : '/')),
		download: ({ file }) =>
			ifWanted(t('{name} has a file for you to save.', { name: name() }), () => save(file, file.name)),
		card: ({ title, text, at }) =>
			offer([name(), title, text].filter(Boolean).join(' · '), t('Open'), () =>
				stage.open(id, at === undefined ? undefined : { kind: 'open', at }),
			),
		async badge({ text }) {
			if (text !== (appNamed(id)?.badge ?? ''))
				await api.PATCH('/api/apps/{id}', { ...byId(id), body: { badge: text } });
		},
		record({ to, seconds }) {
			if (!appNamed(id)?.manifest.capabilities?.microphone) throw new Error('record needs capabilities.microphone.');
			if (!inUse()) throw new Error('A recording starts only at a click or a key press.');
			routeUrl(id, to);
			return recorder.start(id, to, seconds);
		},
		stopRecording: () => recorder.finish(id),
		async fault({ message, stack = '' }) {
			view.showFault(message);
			const text = stack.includes(message) ? stack : `${message}\n${stack}`.trim();
			if (mayLog()) await api.POST('/api/apps/{id}/log', { ...byId(id), body: { text } });
		},
	};
}

/** Answers one page on its port, as that app and no other, until the port is closed. */
export function serve(app: string, port: MessagePort, view: View) {
	const offered = services(app, view);
	const tell = (news: News) => port.postMessage(news);
	port.onmessage = async ({ data }: MessageEvent<unknown>) => {
		const { id, name, args }: Record<string, unknown> = Object(data);
		if (typeof id !== 'number') return;
		try {
			check(name, args);
			tell({ kind: 'answer', id, value: await offered[name](args as never) });
		} catch (error) {
			tell({
				kind: 'answer',
				id,
				failure: { message: reason(error), status: error instanceof Problem ? error.status : undefined },
			});
		}
	};
}
