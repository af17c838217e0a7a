import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { tokens } from '../checks/tokens.js';
import { translations } from '../checks/translations.js';
import { box, button } from './chat';
import { accessible, expect, test } from './keel';

test('a link signs a browser in once, and signing out shows at once', async ({ page, context, keel, tolerate }) => {
	tolerate(/401|net::ERR_/);
	await context.clearCookies();
	await page.goto('/');
	await expect(page.getByRole('heading')).toHaveText('You are not signed in');
	const { url } = await keel.api('POST /api/sign-in/links');
	await page.goto(url);
	await button(page, 'Sign in').click();
	await expect(box(page)).toBeVisible();
	await keel.api('DELETE /api/sign-ins');
	await expect(page.getByRole('heading')).toHaveText('You are not signed in');
	await page.goto(url);
	await button(page, 'Sign in').click();
	await expect(page.getByRole('heading')).toHaveText('This link has expired or has been used');
});

test('the page and the server’s own words follow the language', async ({ page, keel }) => {
	await page.goto('/');
	await box(page).fill('/hel');
	await keel.api('PATCH /api/config', { language: 'zh' });
	await expect(page.getByRole('heading', { level: 1 })).toHaveText('今天做点什么？');
	await expect(page.getByRole('option').first()).toContainText(/命令/);
	await expect(page.locator('html')).toHaveAttribute('lang', 'zh-Hans');
});

test('more windows than a browser has connections all stay current', async ({ page, context, keel }) => {
	const session = await keel.session();
	await page.goto(`/chat/${session}`);
	let last = page;
	for (let more = 0; more < 6; more++) {
		await expect(box(last)).toBeVisible();
		last = await context.newPage();
		await last.goto(`/chat/${session}`);
	}
	await box(last).fill('Seven');
	await box(last).press('Enter');
	for (const each of context.pages()) await expect(each.getByText('Heard: Seven').first()).toBeVisible();
});

test('every theme is legible, light and dark', async ({ page, keel }) => {
	const session = await keel.session();
	await keel.ask(session, '[a link](https://example.com)\n```js\nconst a = f("b", 1); // c\n```');
	await page.goto(`/chat/${session}`);
	await page.locator('.answer .keyword').waitFor();
	const families = readFileSync('src/theme/tokens.css', 'utf8').matchAll(/\[data-theme='(\w+)'/g);
	const backgrounds = [];
	for (const [, theme] of families) {
		for (const scheme of ['light', 'dark']) {
			await page.locator('html').evaluate((root, look) => Object.assign(root.dataset, look), { theme, scheme });
			await accessible(page);
			backgrounds.push(await page.locator('.side').evaluate((side) => getComputedStyle(side).backgroundColor));
		}
	}
	expect(new Set(backgrounds).size).toBe(8);
});

/** Returns why the checks of the build refuse the source, once a file of it has been changed. */
async function refusal(root: string, file: string, change: (text: string) => string) {
	cpSync('src', join(root, 'src'), { recursive: true });
	writeFileSync(join(root, 'index.html'), '');
	writeFileSync(join(root, 'src', file), change(readFileSync(join('src', file), 'utf8')));
	const building = build({
		root,
		configFile: false,
		logLevel: 'silent',
		plugins: [tokens(), translations()],
		build: { write: false },
	});
	return building.then(
		() => '',
		(error) => error.message,
	);
}

// guarantee: tokens-exist
test('the build refuses a colour or size that is no token, and a missing translation', async ({ keel }) => {
	const styled = (css: string) => refusal(keel.root, 'ui/Badge.svelte', (text) => text.replace('flex: none;', css));
	expect(await styled('color: var(--ink);')).toBe('');
	expect(await styled('color: var(--inky);')).toContain('--inky is not declared');
	for (const literal of ['color: #123', 'border: 1px solid red', 'background: rgb(0 0 0)', 'font-size: 13px']) {
		expect(await styled(`${literal};`)).toContain(`"${literal}" must come from a token`);
	}
	expect(await refusal(keel.root, 'theme/tokens.css', (text) => text.replace(/--ink-soft: .*/, ''))).toContain(
		"[data-theme='keel'] lacks --ink-soft",
	);
	expect(await refusal(keel.root, 'ui/Dialog.svelte', (text) => text.replace("t('Close')", "t('Shut')"))).toContain(
		'no Chinese for "Shut"',
	);
});

test.describe('in a Chinese browser', () => {
	test.use({ locale: 'zh-CN' });

	test('the page offers to make that the server’s language too', async ({ page, keel }) => {
		await page.goto('/');
		await button(page, '全部使用中文').click();
		await expect.poll(() => keel.read('../config.toml')).toMatch(/language = .zh./);
	});
});
