import type { Keel } from './keel';
import { start } from './process';

/** One of the bot's messages, as a person sees it. */
interface Seen {
	Text: string;
	File: { Name: string } | null;
}

/** The failure of a send that the platform refuses for good. */
export const blocked = 2;

/** Starts a strict fake of a chat platform, which ends with that Keel's test. */
export async function platform(keel: Keel, type: 'telegram' | 'wechat') {
	const { url, stop } = await start('fakechannel', [type]);
	keel.companions.push(() => stop('SIGKILL'));
	/** Calls a method of the fake. */
	const call = async (method: string, ...args: unknown[]) =>
		(await fetch(`${url}/${method}`, { method: 'POST', body: JSON.stringify(args) })).json();
	const seen = async (person: string): Promise<Seen[]> => (await call('Seen', person)) ?? [];
	return {
		call,
		seen,
		settings: (await call('Settings')) as Record<string, string>,
		people: (await Promise.all([1, 2, 3].map((n) => call('Person', n)))) as [string, string, string],
		say: (From: string, Text: string, more = {}) => call('Say', { From, Text, ...more }),
		read: async (person: string) => (await seen(person)).map(({ Text }) => Text).join('\n'),
	};
}
