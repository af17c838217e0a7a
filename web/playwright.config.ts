import { defineConfig } from '@playwright/test';
import { browser } from './tests/browser.js';

export default defineConfig({
	testDir: 'tests',
	fullyParallel: true,
	workers: 2,
	forbidOnly: !!process.env.CI,
	reporter: 'list',
	// These bound every wait. No test depends on anything being quicker.
	timeout: 120_000,
	expect: { timeout: 20_000 },
	use: {
		launchOptions: browser,
		viewport: { width: 1440, height: 900 },
		locale: 'en-US',
		serviceWorkers: 'block', // It would hide requests from page.route.
		actionTimeout: 20_000,
		screenshot: 'only-on-failure',
		contextOptions: { reducedMotion: 'reduce' },
	},
	projects: [
		{ name: 'tests', testMatch: '*.spec.ts' },
		{ name: 'screenshots', testMatch: 'screenshots.ts' },
		{ name: 'bench', testDir: '../bench', testMatch: 'web.mts' },
	],
});
