import type { Page } from '@playwright/test';
import { join } from 'node:path';
import { accessible, expect, test, type Keel } from './keel';
import { Model } from './model';
import { keyIssuer } from './services';

test.use({ configured: false });

/** Points presets at fakes. Keel always looks for Ollama, and takes one that wants a key for none. */
function point(keel: Keel, addresses: Record<string, string>) {
	const tables = Object.entries({ ollama: keel.model.url, ...addresses });
	keel.write('../config.toml', tables.map(([name, url]) => `[providers.${name}]\nbase_url = "${url}"\n`).join(''));
}

const inTheChat = (page: Page, name = 'Message') =>
	expect(page.getByRole('textbox', { name, exact: true })).toBeVisible();

test('a wrong key is refused with its cause, and the right one leads to the chat', async ({
	page,
	keel,
	model,
	tolerate,
}) => {
	tolerate(/403/);
	point(keel, { deepseek: model.url });
	await page.goto('/');
	await expect(page.getByRole('button', { name: 'DeepSeek' })).toBeVisible();
	await accessible(page);
	await page.getByRole('button', { name: 'DeepSeek' }).click();
	await expect(page.getByLabel('API key')).toBeFocused();
	await page.keyboard.type('not-the-right-key\n');
	await expect(page.getByRole('alert')).toHaveText(/refused the API key, which must be one for [\d.:]+\s*$/);
	await expect(page.getByLabel('API key')).toHaveValue('not-the-right-key');
	expect(keel.read('../config.toml')).not.toContain('model');
	await accessible(page);

	await page.getByLabel('API key').fill(model.key);
	await page.keyboard.press('Tab');
	await page.getByLabel('Model').selectOption('m');
	await page.getByRole('button', { name: 'Test and start' }).click();
	await inTheChat(page);
	expect((await keel.api('GET /api/config')).config).toMatchObject({ model: 'deepseek/m', language: 'en' });
	expect(keel.read('../config.toml')).not.toContain(model.key);
	expect((await keel.ask(await keel.session(), 'Hello')).status).toBe('completed');
});

test('a running Ollama is offered first, in the language that is chosen', async ({ page, keel }) => {
	keel.write('ollama.json', JSON.stringify({ models: ['nomic-embed-text', 'qwen3'], steps: [{ text: 'OK' }] }));
	const ollama = await new Model().start('--key', '', join(keel.dir, 'ollama.json'));
	try {
		point(keel, { ollama: ollama.url });
		await page.goto('/');
		await page.getByRole('radio', { name: '简体中文' }).check();
		const first = page.getByRole('group', { name: '服务商' }).getByRole('button').first();
		await expect(first).toContainText(/Ollama.*qwen3/);
		await expect(page.getByRole('button', { name: '通义千问（国内）' })).toBeVisible();
		await first.click();
		await page.getByRole('button', { name: '测试并开始' }).click();
		await inTheChat(page, '消息');
		expect((await keel.api('GET /api/config')).config).toMatchObject({ model: 'ollama/qwen3', language: 'zh' });
	} finally {
		await ollama.stop();
	}
});

test('signing in to OpenRouter gets a key', async ({ page, keel }) => {
	point(keel, { openrouter: await keyIssuer('an-issued-key') });
	await page.goto('/');
	await page.getByRole('button', { name: 'OpenRouter' }).click();
	await page.getByRole('button', { name: 'Sign in with OpenRouter' }).click();
	await inTheChat(page);
	await expect(page).toHaveURL('/');
	expect(keel.read('../secrets.toml')).toContain('an-issued-key');
});

test('any compatible server needs only its address and key', async ({ page, keel, model, tolerate }) => {
	tolerate(/403/); // Its models are first asked for without the key.
	point(keel, {});
	await page.goto('/');
	await page.getByRole('button', { name: 'Another server' }).click();
	await page.keyboard.type(model.url);
	await page.keyboard.press('Tab');
	await page.keyboard.type(`${model.key}\n`);
	await inTheChat(page);
	expect((await keel.api('GET /api/setup')).model).toBe('custom/m');
});
