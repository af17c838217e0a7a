import type { Locator, Page } from '@playwright/test';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { accessible, expect, test, type Keel } from './keel';
import { call, held } from './model';
import { command } from './notes-server.js';
import { guardedNotes } from './services';

type Within = Page | Locator;

const field = (within: Within, name: string) => within.getByLabel(name, { exact: true });
const item = (within: Within, name: string) => within.getByRole('group', { name, exact: true });
const press = (within: Within, name: string) => within.getByRole('button', { name, exact: true }).click();
const dialog = (page: Page) => page.getByRole('dialog');

async function enter(within: Within, name: string, text: string) {
	await field(within, name).fill(text);
	await field(within, name).press('Enter');
}

/** Fills in the open dialog, and presses its button. */
async function submit(page: Page, action: string, texts: Record<string, string> = {}) {
	for (const [name, text] of Object.entries(texts)) await field(dialog(page), name).fill(text);
	await press(dialog(page), action);
}

const saved = (keel: Keel) => expect.poll(async () => (await keel.api('GET /api/config')).config);

// guarantee: settings-reach-everywhere
test('a change reaches every open page, and spares typing and a chat’s own model', async ({ page, context, keel }) => {
	const [own, plain] = [await keel.session({ model: 'fake/own' }), await keel.session()];
	const [other, ownChat, plainChat] = [await context.newPage(), await context.newPage(), await context.newPage()];
	await ownChat.goto(`/chat/${own}`);
	await plainChat.goto(`/chat/${plain}`);
	for (const each of [page, other]) await each.goto('/settings/limits');

	await field(other, 'Minutes a run').fill('4');
	await enter(page, 'Steps a run', '31');
	await expect(field(other, 'Steps a run')).toHaveValue('31');
	await keel.api('PATCH /api/config', { budget: { steps: 32, minutes: 99 } });
	for (const each of [page, other]) await expect(field(each, 'Steps a run')).toHaveValue('32');
	keel.configure('[budget]\nsteps = 33\nminutes = 98');
	for (const each of [page, other]) await expect(field(each, 'Steps a run')).toHaveValue('33');
	await expect(field(page, 'Minutes a run')).toHaveValue('98');
	await other.keyboard.type('5\n');
	await expect(field(page, 'Minutes a run')).toHaveValue('45');

	await page.getByRole('link', { name: 'Models' }).click();
	await field(page, 'Default model').selectOption({ label: 'Type a name…' });
	await page.keyboard.type('fake/newer\n');
	await expect(plainChat.getByRole('button', { name: /^Model: .*newer/ })).toBeVisible();
	await expect(ownChat.getByRole('button', { name: /^Model: .*own/ })).toBeVisible();
	expect((await keel.api(`GET /api/sessions/${own}`)).model).toBe('fake/own');
});

interface Schema {
	properties?: Record<string, Schema>;
	additionalProperties?: Schema | false;
	items?: Schema;
}

/** The key of each setting, with * for a name or a place in a list. A list or table of texts is one setting. */
function keysOf({ properties, additionalProperties, items }: Schema, key: string[] = []): string[] {
	if (properties) return Object.entries(properties).flatMap(([name, member]) => keysOf(member, [...key, name]));
	const each = items ?? additionalProperties;
	return each && each.properties ? keysOf(each, [...key, '*']) : [key.join('.')];
}

test('every key of the config has a control', async ({ page, keel, model }) => {
	const primer = { sections: [{ name: 'tone' }], history: [{ user: 'Hi', assistant: 'Hello' }] };
	await keel.api('PATCH /api/config', {
		primer,
		agents: { one: { primer } },
		providers: { fake: { models: { m: { input: 1 } } } },
		mcp: { local: { command }, remote: { url: model.url } },
		lsp: { local: { command, extensions: ['.x'] } },
		channels: { local: { type: 'slack', disabled: true }, remote: { type: 'lark', disabled: true } },
	});
	// Each page, and a control on it that comes last.
	const pages = {
		general: 'listen',
		limits: 'budget.steps',
		memory: 'memory.digest',
		permissions: 'permissions.deny',
		models: 'model',
		media: 'routes.voices',
		'models/fake': 'providers.fake.rules.cache',
		'agents/one': 'agents.one.name',
		primer: 'primer.history.0.user',
		'primer?agent=one': 'agents.one.primer.history.0.user',
		'mcp/local': 'mcp.local.timeout',
		'mcp/remote': 'mcp.remote.oauth.scopes',
		lsp: 'lsp.local.timeout',
		web: 'web.engines.brave.api_key',
		'desktop-tools': 'desktop.grant_minutes',
		'channels/local': 'channels.local.timeout',
		'channels/remote': 'channels.remote.timeout',
	};
	const found: string[] = [];
	for (const [path, last] of Object.entries(pages)) {
		await page.goto(`/settings/${path}`);
		await expect(async () => {
			const folded = page.locator('main section button[aria-expanded=false]');
			await folded.evaluateAll((buttons: HTMLElement[]) => buttons.forEach((button) => button.click()));
			expect(await page.locator(`[data-key="${last}"]`).count()).toBe(1);
			expect(await folded.count()).toBe(0);
		}).toPass({ intervals: [50] });
		const controls = page.locator('[data-key]:is(input, :has(input, select, textarea))');
		found.push(...(await controls.evaluateAll((all: HTMLElement[]) => all.map(({ dataset }) => dataset.key ?? ''))));
	}
	const keys = keysOf((await keel.api('GET /api/openapi.json')).components.schemas.Config);
	expect(keys).toContain('providers.*.models.*.cache_read');
	const general = found.map((key) => key.replace(/\.(fake|m|one|local|remote|brave|0)(?=\.)/g, '.*'));
	expect(keys.filter((key) => !general.includes(key))).toEqual([]);
});

test('a search engine is set up, ordered and tested, and so is the browser', async ({ page, keel }) => {
	await page.goto('/settings/web');
	await field(page, 'Order').selectOption('Tavily');
	await field(page, 'Order').selectOption('DuckDuckGo');
	await press(page, 'Move duckduckgo up');
	await press(page, 'Tavily');
	const tavily = page.getByRole('group', { name: 'Tavily' });
	await tavily.getByRole('button', { name: 'Test' }).click();
	await expect(tavily.getByRole('status').last()).toContainText('It needs a key');
	await tavily.getByLabel('Address').fill(keel.url);
	await tavily.getByLabel('API key').fill('a-key-for-tavily');
	await page.keyboard.press('Enter');
	await saved(keel).toMatchObject({
		web: { search: ['duckduckgo', 'tavily'], engines: { tavily: { api_key: 'secret:web.engines.tavily.api_key' } } },
	});
	await tavily.getByRole('button', { name: 'Test' }).click();
	await expect(tavily.getByRole('status').last()).toContainText('It answered 4');

	await field(page, 'Program').fill('/no/browser');
	await page.keyboard.press('Enter');
	await saved(keel).toMatchObject({ browser: { path: '/no/browser' } });
	await page.getByRole('button', { name: 'Test' }).last().click();
	await expect(page.getByText('Install Chromium or Chrome')).toBeVisible();
});

test('the desktop tools are switched on', async ({ page, keel }) => {
	await page.goto('/settings/desktop-tools');
	await field(page, 'Offer the desktop tools').click();
	await enter(page, 'Minutes that an approval holds', '5');
	await saved(keel).toMatchObject({ desktop: { tools: true, grant_minutes: 5 } });
});

test('a language server is switched off, and another added and removed', async ({ page, keel }) => {
	await page.goto('/settings/lsp');
	await field(page, 'Use gopls').click();
	await press(page, 'Add a server');
	await submit(page, 'Add', { Name: 'ruby', Command: 'solargraph stdio', 'File extensions': '.rb, .rake' });
	await saved(keel).toMatchObject({
		lsp: { gopls: { disabled: true }, ruby: { command: ['solargraph', 'stdio'], extensions: ['.rb', '.rake'] } },
	});
	await press(page, 'ruby');
	await accessible(page);
	await press(item(page, 'ruby'), 'Remove');
	await press(page.getByRole('alertdialog').or(dialog(page)), 'Remove');
	await saved(keel).not.toHaveProperty('lsp.ruby');
});

test('a refusal shows beside its control, and a broken file above the page', async ({ page, keel, tolerate }) => {
	tolerate(/422/);
	await page.goto('/settings/limits');
	await expect(field(page, 'Steps a run')).toHaveAttribute('placeholder', '200');
	await enter(page, 'Steps a run', '-3');
	await expect(field(page, 'Steps a run')).toHaveAccessibleDescription(/budget.steps cannot be negative/);
	await expect(field(page, 'Steps a run')).toHaveValue('-3');
	await accessible(page);
	await enter(page, 'Steps a run', '1,200');
	await enter(page, 'Dollars a day', '2.5');
	await saved(keel).toMatchObject({ budget: { steps: 1200, daily_dollars: 2.5 } });
	await enter(page, 'Steps a run', '');
	await saved(keel).not.toHaveProperty('budget.steps');

	keel.configure('modle = "x"');
	await expect(page.getByRole('alert')).toContainText('config.toml:3: unknown key "modle"');
	keel.configure();
	await expect(page.getByRole('alert')).toHaveCount(0);
});

test('general: on a phone, the look, the network, the language and signing out', async ({ page, keel, tolerate }) => {
	tolerate(/401/);
	await page.setViewportSize({ width: 360, height: 740 });
	await page.goto('/settings');
	await page.getByRole('link', { name: 'General' }).click();
	await page.getByRole('radio', { name: 'Moss' }).check();
	await page.getByRole('radio', { name: 'Dark' }).check();
	await expect(page.locator('html[data-theme=moss][data-scheme=dark]')).toBeAttached();
	await field(page, 'Name chats automatically').check();
	await enter(page, 'Trusted proxies', '10.0.0.0/8');
	await saved(keel).toMatchObject({ titles: true, trusted_proxies: ['10.0.0.0/8'] });
	await press(page, 'Make a link');
	await expect(page.getByText(`${keel.url}/sign-in#`)).toBeVisible();
	await accessible(page);

	await page.getByRole('radio', { name: '简体中文' }).check();
	await press(page, '全部退出');
	expect(JSON.stringify(await keel.api('GET /api/commands'))).toContain('列出');
	await submit(page, '退出登录');
	await expect(page.getByRole('heading', { name: '尚未登录' })).toBeVisible();
	expect((await page.request.get('/api/config')).status()).toBe(401);
});

test('models: a provider is added, tested, made a fallback and removed', async ({ page, keel, model, tolerate }) => {
	tolerate(/403|422/);
	await keel.api('PATCH /api/config', { providers: { ollama: { base_url: model.url } } });
	await page.goto('/settings/models');
	await page.getByRole('link', { name: 'Add a provider' }).click();
	await page.getByRole('button', { name: 'Another server' }).click();
	await field(page, 'Base URL').fill(model.url);
	await field(page, 'A name for it').fill('office');
	await enter(page, 'API key', model.key);
	for (const name of ['office/m', 'fake/m']) await field(page, 'Fallbacks').selectOption(name);
	await press(page, 'Move fake/m up');
	await field(page, 'Thinking level').selectOption('high');
	await saved(keel).toMatchObject({ model: 'fake/m', thinking: 'high', fallback: ['fake/m', 'office/m'] });
	await accessible(page);

	await page.getByRole('link', { name: 'office' }).click();
	await press(page, 'Test');
	await expect(page.getByText('office/m answered in')).toBeVisible();
	await enter(page, 'API key', 'a-key-that-is-wrong');
	await expect(field(page, 'API key')).toHaveValue('');
	await field(page, 'Test a model').selectOption({ label: 'Type a name…' });
	await page.keyboard.type('m\n');
	await press(page, 'Test');
	await expect(page.getByRole('alert')).toContainText('key');
	await press(page, 'Prices and windows');
	await field(page, 'Add a model').selectOption({ label: 'Type a name…' });
	await page.keyboard.type('qwen3.5\n');
	await press(page, 'qwen3.5');
	await enter(page, 'Input price', '0.2');
	await saved(keel).toHaveProperty(['providers', 'office', 'models'], { 'qwen3.5': { input: 0.2 } });
	expect((await page.content()) + keel.read('../config.toml')).not.toContain('a-key-that-is-wrong');
	await accessible(page);
	await page.getByRole('button', { name: 'Remove', exact: true }).first().click();
	await submit(page, 'Remove');
	await expect(page.getByText('A setting still names one of its models')).toBeVisible();
	await keel.api('PATCH /api/config', { fallback: null });
	await page.getByRole('button', { name: 'Remove', exact: true }).first().click();
	await submit(page, 'Remove');
	await saved(keel).not.toHaveProperty('providers.office');
});

test('agents: one is made from a template, changed and deleted', async ({ page, keel, model }) => {
	await page.goto('/settings/agents');
	await field(page, 'About you').fill('I keep bees.');
	await press(page, 'New agent');
	await page.getByRole('radio', { name: /Reviewer/ }).check();
	await accessible(page);
	await submit(page, 'Create');
	await expect(field(page, 'Persona')).toHaveValue(/You are a reviewer/);
	await field(page, 'Persona').fill('Answer in one line.');
	await field(page, 'bash').uncheck();
	await enter(page, 'Name', 'Critic');
	await page
		.locator('main input[type=file]')
		.setInputFiles(
			await page
				.screenshot({ clip: { x: 0, y: 0, width: 8, height: 8 } })
				.then((buffer) => ({ name: 'a.png', mimeType: 'image/png', buffer })),
		);
	await saved(keel).toHaveProperty(
		'agents.reviewer',
		expect.objectContaining({ name: 'Critic', avatar: 'avatar.png', tools: ['read', 'grep', 'glob'] }),
	);
	await keel.ask(await keel.session({ agent: 'reviewer' }), 'Hello');
	expect(model.requests[0]?.system).toMatch(/I keep bees.*Critic.*Answer in one line/s);
	await accessible(page);
	await press(page.getByRole('main'), 'Delete');
	await submit(page, 'Delete');
	await saved(keel).not.toHaveProperty('agents.reviewer');
});

test('primer: the preview follows sections and examples, shared and an agent’s own', async ({ page, keel }) => {
	await page.goto('/settings/primer');
	await press(page, 'Add a section');
	await submit(page, 'Add', { Name: 'tone', Text: 'Be brief.' });
	for (const user of ['Who are you?', 'Thanks']) {
		await press(page, 'Add an example');
		await submit(page, 'Add', { 'You say': user, 'It answers': 'Your assistant.' });
	}
	await press(page, 'Move Thanks up');
	await expect(field(page, 'Move Thanks up')).toBeDisabled();
	await field(page, 'Use Who are you?').uncheck();
	await saved(keel).toMatchObject({
		primer: { history: [{ user: 'Thanks' }, { user: 'Who are you?', enabled: false }] },
	});
	await press(page, 'Primer: tone');
	await press(page, 'tone');
	await field(page, 'Text').fill('Be very brief.');
	await expect(item(page, 'Primer: tone')).toContainText(/\d+ tokens.*Be very brief\./);
	await accessible(page);

	await field(page, 'Whose primer').selectOption('keel');
	await press(page, 'Override');
	await field(page, 'Use tone').uncheck();
	await saved(keel).toHaveProperty('agents.keel.primer.sections.0.enabled', false);
	await expect(item(page, 'Primer: tone')).toHaveCount(0);
	await saved(keel).not.toHaveProperty('primer.sections.0.enabled');
});

test('skills: one is reviewed, installed, read and removed, and a draft accepted', async ({ page, keel, model }) => {
	const skill = (name: string) => `---\nname: ${name}\ndescription: Use for ${name}.\n---\nDo it <b>well</b>.`;
	for (const name of ['notes', 'other']) keel.write(`../../pack/${name}/SKILL.md`, skill(name));
	keel.write('../../pack/notes/run.sh', 'echo');
	keel.write('../skills/broken/SKILL.md', 'No front matter');
	await page.goto('/settings/skills');
	await expect(item(page, 'broken')).toContainText('description');
	await press(page, 'Install');
	await submit(page, 'Review', { 'Address or path': join(keel.root, 'pack') });
	await expect(item(page, 'notes')).toContainText('Scripts: 1');
	await field(page, 'Install other').uncheck();
	await accessible(page);
	await submit(page, 'Install');
	await expect(dialog(page)).toHaveCount(0);
	await press(page, 'notes');
	await expect(dialog(page)).toContainText('Do it <b>well</b>.');
	await page.keyboard.press('Escape');
	expect(existsSync(join(keel.home, 'skills/other'))).toBe(false);
	await press(item(page, 'notes'), 'Remove');
	await submit(page, 'Remove');
	await expect(item(page, 'notes')).toHaveCount(0);

	await press(page, 'Install');
	await dialog(page).locator('input[type=file]').setInputFiles(join(keel.root, 'pack/other/SKILL.md'));
	await submit(page, 'Review');
	await submit(page, 'Install');
	await expect.poll(() => existsSync(join(keel.home, 'skills/other'))).toBe(true);

	const draft = (name: string) => call('draft_skill', { name, description: 'Use for bees.', body: 'Wear a veil.' });
	model.on('Learn', draft('bees'), draft('wasps'), { text: 'Done.' });
	await keel.ask(await keel.session(), 'Learn');
	await press(item(page, 'wasps'), 'Drop');
	await submit(page, 'Drop');
	await press(item(page, 'bees'), 'Review');
	await submit(page, 'Accept');
	await expect(page.getByRole('heading', { name: 'Drafts' })).toHaveCount(0);
	expect(keel.read('../skills/bees/SKILL.md')).toContain('Wear a veil.');
	await accessible(page);
});

test('MCP: a program is added, started, switched off and removed, and its state is live', async ({ page, keel }) => {
	await page.goto('/settings/mcp');
	await press(page, 'Add a server');
	await page.getByRole('radio', { name: 'Local program' }).check();
	await submit(page, 'Add', { Name: 'my notes', Command: `${command.join(' ')} "two words"` });
	await enter(page, 'Variables', 'NOTES_KEY=a-key-for-notes');
	await expect(page.getByText('NOTES_KEY=secret:MCP_MY_NOTES_NOTES_KEY')).toBeVisible();
	await keel.api('POST /api/mcp/servers/my%20notes/reconnect');
	await expect(item(page, 'Status')).toContainText('Ready');
	await press(page, 'Reconnect');
	await expect(item(page, 'search_notes')).toBeVisible();
	await press(page, 'What it last printed');
	await expect(page.getByText('notes: ready in two words')).toBeVisible();
	await accessible(page);
	await field(page, 'Use my notes').uncheck();
	await expect(item(page, 'Status')).toContainText('Switched off');
	await press(page, 'Remove');
	await submit(page, 'Remove');
	await expect(page.getByText('No servers yet')).toBeVisible();
	expect(keel.read('../secrets.toml')).not.toContain('a-key-for-notes');
});

test('MCP: a service is imported, and signed in to and out of', async ({ page, tolerate }) => {
	tolerate(/favicon/); // The port that a sign-in returns to closes after one page.
	await page.goto('/settings/mcp');
	await press(page, 'Import');
	const mcpServers = { tracker: { url: `${await guardedNotes()}/mcp` }, empty: {} };
	await submit(page, 'Import', { 'Another app’s settings': JSON.stringify({ mcpServers }) });
	await expect(dialog(page).getByRole('alert')).toContainText(/Imported tracker\.\s+empty: /);
	await submit(page, 'Cancel');
	await page.getByRole('link', { name: 'tracker' }).click();
	await press(page, 'Sign in');
	await page.getByRole('link', { name: 'Open the sign-in page' }).click();
	await expect(item(page, 'Status')).toContainText('Ready');
	await expect(dialog(page)).toHaveCount(0);
	await press(page, 'Sign out');
	await expect(page.getByRole('button', { name: 'Sign in' })).toBeVisible();
});

test('permissions: full is confirmed, rules are kept, and a grant is revoked', async ({ page, keel, tolerate }) => {
	tolerate(/422/);
	await keel.api('POST /api/rules', { effect: 'allow', target: 'net:example.com' });
	await page.goto('/settings/permissions');
	await field(page, 'Mode of new chats').selectOption('full');
	await submit(page, 'Cancel');
	await expect(field(page, 'Mode of new chats')).toHaveValue('auto');
	await field(page, 'Mode of new chats').selectOption('full');
	await submit(page, 'Give full access');
	await enter(page, 'Never allow', 'git push');
	await expect(field(page, 'Never allow')).toHaveAccessibleDescription(/is not read:PATH/);
	await enter(page, 'Never allow', 'run:git push');
	await press(page, 'Remove run:git push');
	await press(page, 'Undo');
	await enter(page, 'Approvals expire after', '72h');
	await saved(keel).toHaveProperty('permissions', { mode: 'full', deny: ['run:git push'], expire_after: '72h' });
	await accessible(page);
	await press(item(page, 'net:example.com'), 'Revoke');
	await expect(page.getByText('No grants')).toBeVisible();
});

test('secrets and projects are added, changed and removed', async ({ page, keel, tolerate }) => {
	tolerate(/422/);
	await page.goto('/settings/secrets');
	await press(page, 'Add a secret');
	await submit(page, 'Add', { Name: 'not a name', Value: 'a-deploy-token' });
	await expect(dialog(page).getByRole('alert')).toContainText('environment variable');
	await submit(page, 'Add', { Name: 'DEPLOY_TOKEN' });
	await expect(item(page, 'DEPLOY_TOKEN')).not.toContainText('a-deploy-token');
	await press(page, 'Reveal');
	await expect(item(page, 'DEPLOY_TOKEN')).toContainText('a-deploy-token');
	await accessible(page);
	await press(item(page, 'DEPLOY_TOKEN'), 'Delete');
	await submit(page, 'Delete');
	await expect(page.getByText('No secrets yet')).toBeVisible();

	const folder = join(keel.env.HOME, 'garden');
	keel.write(join(folder, 'plan.md'), '');
	await page.getByRole('link', { name: 'Projects' }).click();
	await press(page, 'Add a project');
	await submit(page, 'Add', { Folder: folder });
	await press(page.getByRole('main'), 'garden');
	await field(page, 'Model').selectOption('fake/m');
	await field(page, 'Thinking level').selectOption('low');
	await expect
		.poll(() => keel.api('GET /api/projects'))
		.toMatchObject({ items: [{ model: 'fake/m', thinking: 'low' }] });
	await accessible(page);
	await press(item(page, 'garden'), 'Forget');
	await submit(page, 'Forget');
	await expect(page.getByText('No projects yet')).toBeVisible();
});

/** Keeps the changes that go to a path on their way, until they are released. */
async function holdChanges(page: Page, path: string) {
	const slow = held({});
	await page.route(path, async (route) => {
		if (route.request().method() !== 'GET') await slow();
		await route.continue();
	});
	return slow;
}

test('a field that is left with its page is saved, or says why not', async ({ page, keel, tolerate }) => {
	tolerate(/422/);
	const open = (name: string) => page.getByRole('link', { name, exact: true }).click();
	await page.goto('/settings/general');
	await open('Limits');
	await field(page, 'Steps a run').fill('３１');
	await page.goBack();
	await saved(keel).toMatchObject({ budget: { steps: 31 } });

	await open('Limits');
	await field(page, 'Dollars a day').fill('0,125');
	await open('General');
	await expect(page.getByText('“Dollars a day” was not saved. Enter a number')).toBeVisible();

	const slow = await holdChanges(page, '/api/config');
	await open('Limits');
	await field(page, 'Steps a run').fill('-3');
	await open('General');
	await expect(field(page, 'Listen on')).toBeVisible();
	slow.release();
	await expect(page.getByText(/“Steps a run” was not saved.*cannot be negative/)).toBeVisible();
});

test('a slow save spares what is typed next, in a list or a new form', async ({ page, tolerate }) => {
	tolerate(/422/);
	await page.goto('/settings/permissions');
	const list = await holdChanges(page, '/api/config');
	await enter(page, 'Allowed hosts', 'a.example');
	await field(page, 'Allowed hosts').fill('b.exa');
	list.release();
	await expect(field(page, 'Remove a.example')).toBeVisible();
	await expect(field(page, 'Allowed hosts')).toHaveValue('b.exa');

	await page.getByRole('link', { name: 'Secrets' }).click();
	const form = await holdChanges(page, '/api/secrets/*');
	for (const Name of ['FIRST', 'not a name']) {
		await press(page, 'Add a secret');
		await submit(page, 'Add', { Name, Value: 'a-deploy-token' });
		await submit(page, 'Cancel');
	}
	await press(page, 'Add a secret');
	await field(page, 'Name').fill('NEXT');
	form.release();
	await expect(page.getByText('environment variable')).toBeVisible();
	await expect(page.locator('main [aria-label=FIRST]')).toBeAttached();
	await expect(field(page, 'Name')).toHaveValue('NEXT');
});
