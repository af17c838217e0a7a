import { all, api, body, byId, type Api } from '../api/client';

export type Delivery = Pick<Api<'NewMessage'>, 'text' | 'uploads' | 'id' | 'mode'>;

/** A session, or the agent of one that is yet to be made. */
export type Where = { session_id?: string; agent?: string };

/** Pages that come over plain HTTP have no crypto.randomUUID. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');

export const listCommands = (where: Where) =>
	all((paging) => api.GET('/api/commands', { params: { query: { ...where, ...paging } } }));

/** The command that a text calls. Any other text is a message, whatever it starts with. */
export async function commandIn(text: string, where: Where) {
	const word = /^\/(\S+)/.exec(text)?.[1]?.toLowerCase();
	return word ? (await listCommands(where)).find(({ name }) => name === word) : undefined;
}

export const createSession = (settings: Api<'NewSession'>) => body(api.POST('/api/sessions', { body: settings }));

/** Returns an outcome if the text was a command. With files, it is a message that may still name a skill. */
export async function deliver(session: string, delivery: Delivery) {
	if (!delivery.uploads?.length && (await commandIn(delivery.text, { session_id: session }))) {
		return body(api.POST('/api/sessions/{id}/commands', { ...byId(session), body: { line: delivery.text } }));
	}
	await api.POST('/api/sessions/{id}/messages', { ...byId(session), body: { ...delivery, source: 'web' } });
}

/** Deletes a session to which nothing has happened since an event, and returns the path of a new chat like it. */
export async function discardIfUnused(id: string, since = 1) {
	const { seq, agent, project_id } = await body(api.GET('/api/sessions/{id}', byId(id)));
	if (seq > since || (project_id && since === 1)) return;
	await api.DELETE('/api/sessions/{id}', byId(id));
	return `/?${new URLSearchParams({ agent })}`;
}
