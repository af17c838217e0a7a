// The module 'keel', which sdk/keel.d.ts describes. Its process drives the app through the globals at the end.
const { parse, stringify } = JSON;
const { keel_sql: sql, keel_encode: encode, keel_decode: decode, keel_locate: locate } = globalThis;
const longestLine = 2000;
const mostLines = 200;

let app;
let chinese = false;
let news = { log: [], asks: [], ended: [] };
let asks = 0;
/** The call whose turn it is. */
let current;
const awaited = new Map();
const running = new Set();

export class Bytes {
	#base64;
	constructor(base64 = '') {
		this.#base64 = base64;
	}
	static fromText = (text) => new Bytes(encode(String(text)));
	static fromBase64 = (base64) => new Bytes(String(base64));
	get size() {
		return (this.#base64.length / 4) * 3 - this.#base64.slice(-2).replace(/[^=]/g, '').length;
	}
	text() {
		return decode(this.#base64);
	}
	base64() {
		return this.#base64;
	}
	toJSON() {
		return { $bytes: this.#base64 };
	}
}

export class Refusal extends Error {
	constructor(message, status = 400) {
		super(message);
		this.status = status;
	}
}

class Reply {
	constructor(body, options) {
		Object.assign(this, options, { body });
	}
}
export const reply = (body, options) => new Reply(body, options);

/** Returns a body as Go reads it: the bytes, and the type that they have unless another is given. */
function pack(body, textIsPlain) {
	if (body === undefined) return {};
	if (body instanceof Bytes) return { body: body.base64(), type: 'application/octet-stream' };
	return typeof body === 'string' && textIsPlain ? { text: body, type: 'text/plain; charset=utf-8' } : { text: stringify(body), type: 'application/json' };
}

function query(statement, values, most) {
	const result = parse(sql(stringify({ sql: statement, values, most })));
	const { columns, blobs } = result;
	result.rows = (result.rows ?? []).map((values) => {
		const row = {};
		for (let i = 0; i < columns.length; i++) {
			if (!columns[i]) continue; // A later column has its name, as in a join.
			row[columns[i]] = blobs && values[i]?.$bytes !== undefined ? new Bytes(values[i].$bytes) : values[i];
		}
		return row;
	});
	return result;
}

export const db = {
	all: (statement, ...values) => query(statement, values).rows,
	get: (statement, ...values) => query(statement, values, 1).rows[0],
	run(statement, ...values) {
		const { changes, id } = query(statement, values);
		return { changes, id };
	},
};

const ask = (kind, input) =>
	new Promise((resolve, reject) => {
		news.asks.push({ id: ++asks, kind, input });
		awaited.set(asks, { call: current, resolve, reject, error: new Error() }); // The error is made here to have the asker's stack.
	});

export const sleep = (milliseconds) => ask('sleep', Math.round(milliseconds) || 0);
export const generate = (prompt, { instructions } = {}) => ask('generate', { prompt, instructions });
export const transcribe = async (recording) => (await ask('transcribe', recording.base64())) ?? '';

export function schedule(job, at = new Date()) {
	const time = new Date(at).getTime();
	if (Number.isNaN(time)) throw new RangeError(`schedule needs a date, and ${at} is none`);
	return ask('schedule', { job, at: time });
}

export async function fetch(url, { method, headers, body } = {}) {
	const response = await ask('fetch', { url: String(url), method, headers, ...pack(body, true) });
	const bytes = new Bytes(response.body ?? '');
	return { ...response, ok: response.status >= 200 && response.status < 300, body: bytes, text: () => bytes.text(), json: () => parse(bytes.text()) };
}

export const language = () => (chinese ? 'zh' : 'en');
export const badge = (text) => void (news.badge = String(text || ''));
export const card = ({ title, text = '', at = '' }) => void (news.card = { title: String(title), text: String(text ?? ''), at: String(at ?? '') });

const show = (value) => (typeof value === 'string' || value instanceof Error ? String(value) : (stringify(value) ?? String(value)));
const log = (...values) => void (news.log.length < mostLines && news.log.push(values.map(show).join(' ').slice(0, longestLine)));
globalThis.console = { log, info: log, warn: log, error: log, debug: log };

/** Returns the parts of a path that a route's key names, if the key fits. */
function match(key, { method, segments }) {
	const [verb, pattern] = key.split(' ');
	const parts = pattern.split('/').filter(Boolean);
	const params = {};
	const fits = (part, i) => (part.startsWith('{') ? ((params[part.slice(1, -1)] = segments[i]), true) : part === segments[i]);
	return verb === method && parts.length === segments.length && parts.every(fits) ? params : undefined;
}

async function route(request) {
	const literalFirst = (a, b) => a.split('{').length - b.split('{').length;
	const key = Object.keys(app.routes ?? {})
		.sort(literalFirst)
		.find((key) => match(key, request));
	if (!key) throw new Refusal(`The app has no route ${request.method} ${request.path}.`, 404);
	const body = new Bytes(request.body ?? '');
	const json = () => {
		try {
			return parse(body.text());
		} catch {
			throw new Refusal('The body is not JSON.');
		}
	};
	const result = await app.routes[key]({ ...request, params: match(key, request), body, json });
	const answer = result instanceof Reply ? result : new Reply(result);
	const packed = pack(answer.body, answer.type && !answer.type.includes('json'));
	return { ...packed, type: answer.type ?? packed.type, status: answer.status ?? (answer.body === undefined ? 204 : 200) };
}

async function load() {
	app = (await import('server')).default;
	if (typeof app !== 'object' || !app) throw new Refusal('it must export an object as its default');
	const named = ([kind, handlers]) => Object.keys(handlers ?? {}).map((name) => (typeof handlers[name] === 'function' ? `${kind}.${name}` : kind));
	return Object.entries(app).flatMap((entry) => (typeof entry[1] === 'object' ? named(entry) : entry[0]));
}

async function run(handler, args) {
	if (handler === 'load') return load();
	if (handler === 'routes') return route(...args);
	const [kind, name] = handler.split('.');
	return app[kind][name](...args);
}

function describe(error) {
	if (error instanceof Refusal) return { message: error.message, status: error.status >= 400 && error.status < 600 ? Math.trunc(error.status) : 400 };
	return { message: show(error).slice(0, longestLine) + locate(String(error?.stack ?? '')) };
}

// What is thrown when memory runs out may be null, as there is no room for an error.
const exhausted = (error) => error === null || (error instanceof InternalError && error.message.includes('out of memory'));

const outOfMemory = '"thrown":{},"exhausted":true';

/** Says why a call will never go on. With no memory left, a promise cannot tell those who await it. */
function stuck() {
	try {
		new ArrayBuffer(1 << 16);
	} catch {
		return outOfMemory;
	}
	return '"thrown":{"message":"it awaits something that never comes, such as what another call began"}';
}

// Each ending is JSON already, so that a value which cannot be fails its own call.
const end = (id, outcome) => running.delete(id) && news.ended.push(`{"id":${id},${outcome}}`);

globalThis.keel_start = (json) => {
	const start = parse(json);
	chinese = start.chinese;
	current = start.id;
	running.add(start.id);
	run(start.handler, start.args ?? [])
		.then((value) => end(start.id, `"value":${stringify(value) ?? 'null'}`))
		.catch((error) => end(start.id, exhausted(error) ? outOfMemory : `"thrown":${stringify(describe(error))}`));
};

globalThis.keel_settle = (json) => {
	const { id, value, error } = parse(json);
	const asked = awaited.get(id);
	if (!awaited.delete(id)) return; // Its call has ended in another's turn.
	current = asked.call;
	if (error) asked.reject(Object.assign(asked.error, { message: error }));
	else asked.resolve(value);
};

globalThis.keel_news = () => {
	for (const [id, { call }] of awaited) if (!running.has(call)) awaited.delete(id); // Keel answers only a call that is running.
	if (!awaited.size) for (const id of running) end(id, stuck());
	const { ended, ...rest } = news;
	news = { log: [], asks: [], ended: [] };
	return `{"ended":[${ended.join()}],${stringify(rest).slice(1)}`;
};
