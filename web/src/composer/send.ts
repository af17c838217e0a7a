import { all, api, body, byId, Problem, type Api } from '../api/client';
import { stricter, withholds } from '../retention/levels';

export type Delivery = Pick<Api<'NewMessage'>, 'text' | 'uploads' | 'id' | 'mode' | 'retention' | 'reply_to'> & {
	/** The turn whose question waits, which a plain text answers. */
	asking?: Api<'Turn'>;
};

/** A session, or the agent and project of one that is yet to be made. */
export type Where = { session_id?: string; agent?: string; project_id?: string };

/** Pages that come over plain HTTP have no crypto.randomUUID. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');

export const listCommands = (where: Where) =>
	all((paging) => api.GET('/api/commands', { params: { query: { ...where, ...paging } } }));

/** The command that a text calls. Any other text is a message, whatever it starts with. */
export async function commandIn(text: string, where: Where) {
	const word = /^[/／](\S+)/.exec(text)?.[1]?.toLowerCase();
	return word ? (await listCommands(where)).find(({ name, alias }) => name === word || alias === word) : undefined;
}

export const createSession = (settings: Api<'NewSession'>) => body(api.POST('/api/sessions', { body: settings }));

/** Returns an outcome if the text was a command. With files, it is a message that may still name a skill. */
export async function deliver(session: string, { text, uploads, asking, reply_to, ...delivery }: Delivery) {
	const sent = { ...delivery, source: 'web' };
	if (!uploads?.length && (await commandIn(text, { session_id: session }))) {
		return body(api.POST('/api/sessions/{id}/commands', { ...byId(session), body: { line: text, ...sent } }));
	}
	if (asking?.wait && !uploads?.length) {
		// An answer is part of the turn that asked.
		const retention = stricter(asking.retention, delivery.retention);
		if (withholds(delivery.retention))
			await api.PATCH('/api/runs/{id}', { ...byId(asking.run_id), body: { retention } });
		await api.POST('/api/approvals/{id}', { ...byId(asking.wait.id), body: { answer: text, source: 'web' } });
	} else
		await api.POST('/api/sessions/{id}/messages', { ...byId(session), body: { text, uploads, reply_to, ...sent } });
}

/** Deletes a session if nothing has happened to it since it was as given, and reports whether it is gone. */
export async function discardIfUnused({ id, seq }: Api<'Session'>) {
	const now = await body(api.GET('/api/sessions/{id}', byId(id))).catch((error: unknown) => {
		if (!(error instanceof Problem && error.status === 404)) throw error;
	});
	if (now?.seq === seq) await api.DELETE('/api/sessions/{id}', byId(id));
	return !now || now.seq === seq;
}
