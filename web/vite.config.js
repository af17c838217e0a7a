import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { tokens } from './checks/tokens.js';
import { translations } from './checks/translations.js';

/** KaTeX offers each font in three formats, and every browser takes the first. */
const onlyWoff2 = {
	postcssPlugin: 'only-woff2',
	Once: (sheet) =>
		sheet.walkDecls('src', (src) => void (src.value = src.value.replace(/(format\(.woff2.\)).*/s, '$1'))),
};

export default defineConfig({
	plugins: [tokens(), translations(), svelte()],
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
