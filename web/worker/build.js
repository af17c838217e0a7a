import { fileURLToPath } from 'node:url';

/** Builds sw.js, and lists in it the files of the first load. So each build has a new worker, and a new cache. */
export const worker = () => ({
	name: 'worker',
	enforce: 'post',
	apply: 'build',
	buildStart() {
		this.emitFile({ type: 'chunk', id: fileURLToPath(new URL('sw.ts', import.meta.url)), fileName: 'sw.js' });
	},
	generateBundle(_, bundle) {
		const firstLoad = [...String(bundle['index.html'].source).matchAll(/="(\/assets\/[^"]+)"/g)].map(
			([, path]) => path,
		);
		bundle['sw.js'].code = `const firstLoad=${JSON.stringify(firstLoad)};${bundle['sw.js'].code}`;
	},
});
