import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { start } from './process';

/** One reply of the fake model, as cmd/fakemodel takes it. */
export interface Step {
	reasoning?: string;
	text?: string;
	calls?: { name: string; args: object }[];
	fail?: 'overflow' | 'rate_limit' | 'quota' | 'auth' | 'overloaded' | 'server_error';
	pace_ms?: number;
}

export interface Asked {
	user: string;
	step: number;
	model: string;
	thinking: string;
	system: string;
	body: string;
}

type Move = Step | (() => Promise<Step>);

export const call = (name: string, args: object): Step => ({ calls: [{ name, args }] });

/** A reply that waits until it is released. */
export function held(step: Step) {
	let release!: () => void;
	const released = new Promise<void>((resolve) => (release = resolve));
	return Object.assign(() => released.then(() => step), { release });
}

/** The strict fake model. Unless it is told otherwise, it answers "Heard: " and the message. */
export class Model {
	readonly key = 'test-model-key';
	url = '';
	requests: Asked[] = [];

	#scripts: [string, Move[]][] = [];
	#process?: Awaited<ReturnType<typeof start>>;
	#director = createServer(async (request, response) => {
		const asked = (await json(request)) as Asked;
		this.requests.push(asked);
		const moves = this.#scripts.find(([words]) => asked.user.includes(words))?.[1];
		const move = moves?.[Math.min(asked.step, moves.length - 1)] ?? {
			text: `Heard: ${asked.user.replace(/\s*\[Keel: It is .*/, '')}`,
		};
		response.end(JSON.stringify(typeof move === 'function' ? await move() : move));
	});

	/** Answers each message that holds some words with these replies, in order. The latest script wins. */
	on(words: string, ...moves: Move[]) {
		this.#scripts.unshift([words, moves]);
	}

	async start(...flags: string[]) {
		await once(this.#director.listen(0, '127.0.0.1'), 'listening');
		const director = `http://127.0.0.1:${(this.#director.address() as { port: number }).port}`;
		this.#process = await start('fakemodel', ['--key', this.key, '--director', director, ...flags]);
		this.url = this.#process.url;
		return this;
	}

	/** Returns the requests that it has refused. */
	async stop() {
		this.#director.close().closeAllConnections();
		return (await this.#process?.stop('SIGTERM'))?.match(/^refused:.*/gm) ?? [];
	}
}
