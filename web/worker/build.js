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
		const named = [...String(bundle['index.html'].source).matchAll(/="(\/assets\/[^"]+)"/g)].map(([, path]) => path);
		const chinese = Object.values(bundle).find((chunk) => chunk.facadeModuleId?.endsWith('/lang/zh.ts'));
		const firstLoad = [...named, `/${chinese.fileName}`];
		bundle['sw.js'].code = `const firstLoad=${JSON.stringify(firstLoad)};${bundle['sw.js'].code}`;
	},
});
