// What an app's page sends is untrusted. Its mistakes are told in English, as its author's tools tell them.
import type { Asks } from '../../../internal/miniapp/sdk/bridge';

const megabyte = 1 << 20;
const largest = 16 * megabyte;

interface Check {
	wants: string;
	passes: (value: unknown) => boolean;
}

const text = (most: number): Check => ({
	wants: `a string of up to ${most} characters`,
	passes: (value) => typeof value === 'string' && value.length <= most,
});

const like = (pattern: RegExp): Check => ({
	wants: `a string like ${pattern.source}`,
	passes: (value) => typeof value === 'string' && pattern.test(value),
});

const binary = (kind: typeof Blob | typeof File, most: number): Check => ({
	wants: `a ${kind.name} of up to ${most / megabyte} MB`,
	passes: (value) => value instanceof kind && value.size <= most,
});

const optional = ({ wants, passes }: Check): Check => ({
	wants,
	passes: (value) => value === undefined || passes(value),
});

const shapes: { [Name in keyof Asks]: Record<keyof Asks[Name], Check> } = {
	call: { tool: text(32), json: text(largest) },
	request: { method: like(/^(GET|POST|PUT|PATCH|DELETE)$/), path: text(8000), body: optional(binary(Blob, largest)) },
	draft: { text: optional(text(200_000)), file: optional(binary(File, 256 * megabyte)) },
	openSession: { id: optional(like(/^\w{1,64}$/)) },
	card: { title: text(200), text: optional(text(1000)), at: optional(text(1000)) },
	badge: { text: text(64) },
	download: { file: binary(File, 1024 * megabyte) },
	record: {
		to: text(1000),
		seconds: { wants: 'from 1 to 300', passes: (value) => typeof value === 'number' && value >= 1 && value <= 300 },
	},
	stopRecording: {},
	fault: { message: text(1000), stack: optional(text(2000)) },
};

/** Throws unless a message names something that may be asked, with arguments that fit. */
export function check(name: unknown, args: unknown): asserts name is keyof Asks {
	if (typeof name !== 'string' || !Object.hasOwn(shapes, name)) throw new Error('Keel has no such function.');
	for (const [key, { wants, passes }] of Object.entries<Check>(shapes[name as keyof Asks])) {
		if (!passes(Object(args)[key])) throw new Error(`${name}: ${key} must be ${wants}.`);
	}
}
