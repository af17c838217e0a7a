import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** Starts one of the binaries that `npm run binaries` builds, and returns once it has printed its address. */
export async function start(name: string, args: string[], env: Record<string, string | undefined> = {}) {
	const child = spawn(fileURLToPath(new URL(`../../.bin/${name}`, import.meta.url)), args, { env });
	const closed = once(child, 'close');
	let printed = '';
	const url = await new Promise<string>((resolve, reject) => {
		for (const output of [child.stdout, child.stderr]) {
			output.on('data', (data) => {
				const address = /http:\/\/\S+(?=\s)/.exec((printed += data));
				if (address) resolve(address[0]);
			});
		}
		closed.then(() => reject(new Error(`${name} ended:\n${printed}`)), reject);
	});
	/** Returns all that it printed. */
	async function stop(signal: NodeJS.Signals) {
		child.kill(signal);
		await closed;
		return printed;
	}
	return { url, stop };
}
