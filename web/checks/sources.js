import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Returns the name and text of each file under src that matches. */
export function sources(root, pattern) {
	const dir = join(root, 'src');
	return readdirSync(dir, { recursive: true })
		.filter((name) => pattern.test(name))
		.map((name) => ({ name, text: readFileSync(join(dir, name), 'utf8') }));
}

/** Returns a Vite plugin that fails the build if a check yields any fault. */
export function failing(name, check) {
	let root;
	return {
		name,
		configResolved: (config) => void (root = config.root),
		buildStart() {
			const faults = [...check(root)];
			if (faults.length > 0) this.error(faults.join('\n'));
		},
	};
}
