import { svelte } from '@sveltejs/vite-plugin-svelte';
import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vite';
import { tokens } from './checks/tokens.js';
import { translations } from './checks/translations.js';
import { worker } from './worker/build.js';

/** KaTeX offers each font in three formats, and every browser takes the first. */
const onlyWoff2 = {
	postcssPlugin: 'only-woff2',
	Once: (sheet) =>
		sheet.walkDecls('src', (src) => void (src.value = src.value.replace(/(format\(.woff2.\)).*/s, '$1'))),
};

/** pdf.js fetches these by name when a document needs them: Chinese encodings, symbol fonts, and decoders for scans. */
const pdfParts = {
	name: 'pdf-parts',
	generateBundle() {
		const from = new URL('node_modules/pdfjs-dist/', import.meta.url);
		const { version } = JSON.parse(readFileSync(new URL('package.json', from), 'utf8'));
		const wanted = /^(UniGB-U(CS2|TF16)|GBK?-EUC|Adobe-GB1-UCS2|Foxit(Symbol|Dingbats))|nowasm/;
		for (const folder of ['cmaps', 'standard_fonts', 'wasm']) {
			for (const name of readdirSync(new URL(folder, from)).filter((name) => wanted.test(name))) {
				const source = readFileSync(new URL(`${folder}/${name}`, from));
				this.emitFile({ type: 'asset', fileName: `assets/pdfjs-${version}/${name}`, source });
			}
		}
	},
};

export default defineConfig({
	plugins: [tokens(), translations(), svelte(), pdfParts, worker()],
	css: { postcss: { plugins: [onlyWoff2] } },
	logLevel: 'warn',
	build: {
		// The first versions with light-dark(), which the themes are written in.
		target: ['chrome123', 'firefox120', 'safari17.5'],
		modulePreload: { polyfill: false },
		reportCompressedSize: false,
		chunkSizeWarningLimit: 2000,
	},
});
