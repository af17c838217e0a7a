import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { tokens } from './checks/tokens.js';
import { translations } from './checks/translations.js';

export default defineConfig({
	plugins: [tokens(), translations(), svelte()],
	logLevel: 'warn',
	build: {
		// The first versions with light-dark(), which the themes are written in.
		target: ['chrome123', 'firefox120', 'safari17.5'],
		modulePreload: { polyfill: false },
		reportCompressedSize: false,
		chunkSizeWarningLimit: 2000,
	},
});
