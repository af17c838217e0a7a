import createClient from 'openapi-fetch';
import { t } from '../lang/lang.svelte';
import { connection } from './connection.svelte';
import type { components, paths } from './schema';

/** A type of the API, by its name in OpenAPI. */
export type Api<Name extends keyof components['schemas']> = components['schemas'][Name];

/** A refusal, in the server's own sentence. The status is 0 if there was no answer. */
export class Problem extends Error {
	constructor(
		readonly status: number,
		detail: string,
	) {
		super(detail);
	}
}

/** As fetch, but anything other than a success throws a Problem. */
export async function send(input: Request | string, init?: RequestInit): Promise<Response> {
	const response = await fetch(input, init).catch((error: unknown) => {
		if (error instanceof DOMException && error.name === 'AbortError') throw error;
		throw new Problem(0, t('Keel does not answer. Check that it is running.'));
	});
	if (response.ok) return response;
	const problem: Api<'ErrorModel'> = await response.json().catch(() => ({}));
	throw new Problem(response.status, problem.detail ?? `${response.status} ${response.statusText}`);
}

/** As send, to Keel itself, whose 401 means that this browser is signed out. */
export const request: typeof send = (input, init) =>
	send(input, init).catch((error: unknown) => {
		if (error instanceof Problem && error.status === 401) connection.status = 'signed-out';
		throw error;
	});

export const api = createClient<paths>({ fetch: request });

/** The body of a call: `await body(api.GET(…))`. */
export const body = async <T>(call: Promise<{ data?: T }>) => (await call).data as T;

/** The options of a call whose path has an {id}. */
export const byId = (id: string) => ({ params: { path: { id } } });

/** Every item of a list that is known to be short. */
export async function all<T>(
	page: (paging: { cursor: string; limit: number }) => Promise<{ data?: { items: T[] | null; next: string } }>,
): Promise<T[]> {
	const found: T[] = [];
	let cursor = '';
	do {
		const { items, next } = await body(page({ cursor, limit: 200 }));
		found.push(...(items ?? []));
		cursor = next;
	} while (cursor);
	return found;
}

export const blobUrl = (hash: string) => `/api/blobs/${hash}`;

export const fileUrl = (session: string, path: string) =>
	`/api/sessions/${session}/file?${new URLSearchParams({ path })}`;
