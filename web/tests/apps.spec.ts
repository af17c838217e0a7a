import type { Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expenses, faulty, frameOf, install, lay, probe, trip } from './apps';
import { box, button, outage, say, turn } from './chat';
import { expect, test, type Keel } from './keel';
import { call } from './model';
import { platform } from './platform';

const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name, exact: true });
const choose = (page: Page, name: string | RegExp) => page.getByRole('menuitem', { name }).click();

/** Runs code in the probe's frame, and returns its result or its error's message. */
const inProbe = (page: Page, code: string) =>
	frameOf(page, 'Probe')
		.locator('body')
		.evaluate((_, code) => (0, eval)(`(async () => ${code})()`).catch((error: Error) => error.message), code);

test('the agent writes an expense tracker, whose open page shows an entry from Telegram', async ({
	page,
	keel,
	model,
}) => {
	const writes = Object.entries(expenses()).map(([name, content]) => ({
		name: 'write',
		args: { path: `expenses/${name}`, content },
	}));
	model.on('expense tracker', { calls: writes }, call('app', { action: 'install', path: 'expenses' }), {
		text: 'It is ready.',
	});
	model.on('lunch 12', call('app__expenses__add', { what: 'lunch', amount: 12 }), { text: 'Noted.' });
	model.on('taxi 30', call('app__expenses__add', { what: 'taxi', amount: 30 }), { text: 'Noted.' });
	const telegram = await platform(keel, 'telegram');
	const [owner] = telegram.people;
	await keel.api('PATCH /api/config', { channels: { phone: { ...telegram.settings, owner } } });

	await page.goto('/');
	await say(page, 'Make me an expense tracker');
	await expect(page.getByRole('region', { name: 'Approval' })).toContainText('1.0.0');
	await expect(link(page, 'Expenses')).toHaveCount(0);
	await button(page, 'Allow once').click();
	await link(page, 'Expenses').click();
	const app = frameOf(page, 'Expenses');
	await expect(app.getByRole('heading')).toHaveText('Spent');
	await app.locator('output').evaluate((output) => (output.textContent = 'The same page'));

	await telegram.say(owner, '@expenses lunch 12');
	await expect(app.getByRole('listitem')).toHaveText(['lunch 12']);
	await expect(app.locator('output')).toHaveText('The same page');
	await expect(link(page, 'Expenses (1)')).toBeVisible();

	await button(page, 'Close the app').click();
	await box(page).pressSequentially('@expe');
	await page.getByRole('option', { name: /^@expenses What/ }).click();
	await box(page).pressSequentially('taxi 30\n');
	await button(turn(page, 2), 'taxi Expenses · Spent 30').click();
	await expect(app.locator('output')).toHaveText('Entry 2');

	await page.emulateMedia({ colorScheme: 'dark' });
	await keel.api('PATCH /api/config', { language: 'zh' });
	await expect(frameOf(page, '记账').getByRole('heading')).toHaveText('支出');
	await expect(frameOf(page, '记账').locator('body')).toHaveCSS('background-color', 'rgb(23, 24, 27)');
});

// guarantee: app-outlives-the-session
test('an open app keeps its state wherever the user goes, and reaches neither the page nor the API', async ({
	page,
	keel,
	tolerate,
}) => {
	tolerate(/Content Security Policy|Fetch API cannot load|\/http\/locked/);
	await install(keel, probe);
	for (const text of ['First chat', 'Second chat']) await keel.ask(await keel.session(), text);
	await page.goto('/');
	await link(page, 'Probe').click();
	const scratch = frameOf(page, 'Probe').getByLabel('Scratch');
	await scratch.fill('half a thought');

	for (const step of [/First chat/, /Second chat/, 'Full size', 'Show beside the chat', 'New chat']) {
		await page.getByRole('link', { name: step }).or(button(page, step)).first().click();
		await expect(scratch).toBeVisible();
		await expect(box(page)).toBeVisible({ visible: step !== 'Full size' });
	}
	await link(page, 'Automations').click();
	await expect(scratch).toBeHidden();
	await inProbe(page, `keel.draft({ text: 'Unasked' }).then(() => keel.openSession())`);
	await expect(page.getByText('Probe wants to open a chat.')).toBeVisible();
	await expect(page).toHaveURL('/automations');
	expect(await inProbe(page, `keel.record({ to: '/parts' })`)).toContain('only at a click');
	await page.goBack();
	await expect(scratch).toHaveValue('half a thought');
	await expect(box(page)).toHaveValue('');

	for (const [code, refusal] of Object.entries({
		'parent.document.title': /cross-origin/,
		'document.cookie': /sandboxed/,
		'localStorage.length': /sandboxed/,
		"fetch('/api/sessions')": /Failed to fetch/,
		'new RTCPeerConnection()': /not defined/,
		"keel.request('GET /../../../sessions')": /not a path/,
		"keel.request('GET /%2e%2e/log')": /not a path/,
		"keel.request('GET /..%2f..%2ftodo/log')": /not a path/,
		"keel.call('../../todo/tools/list')": /declares no tool/,
		"keel.openSession('../settings')": /id must be/,
		'keel.draft({ text: {} })': /text must be/,
		"keel.request('POST /locked')": /Who are you/,
	})) {
		expect(await inProbe(page, code), code).toMatch(refusal);
	}
	await expect(scratch).toHaveValue('half a thought'); // The route's 401 signed nobody out.

	await inProbe(page, `void setTimeout(() => (location.href = 'about:blank'))`);
	await expect(page.getByText('This app’s page is gone')).toBeVisible();
});

test('an app is handed a message, a selection and a file, and fills the draft', async ({ page, keel, tolerate }) => {
	tolerate(/nothing is not defined/);
	await install(keel, probe);
	await page.goto('/');
	await page
		.locator('input[type=file]')
		.setInputFiles({ name: 'list.txt', mimeType: 'text/plain', buffer: Buffer.from('eggs') });
	await say(page, 'Shopping');
	const app = frameOf(page, 'Probe');

	await button(page, 'Send list.txt to an app').click();
	await expect(page.getByRole('menuitem', { name: /Probe/ })).toHaveCount(1);
	await choose(page, 'Probe the file');
	await expect(app.locator('output')).toHaveText('file: list.txt eggs');
	await button(turn(page, 1).locator('footer'), 'Send to an app').click();
	await choose(page, 'Probe the words');
	await expect(app.locator('output')).toHaveText(/^words: Heard: Shopping/);
	await page
		.locator('.answer p')
		.first()
		.dblclick({ position: { x: 8, y: 8 } });
	await button(page, 'Probe the words').click();
	await expect(app.locator('output')).toHaveText('words: Heard');

	await box(page).fill('Mine');
	await link(page, 'Full size').click();
	await button(app, 'Draft').click();
	await expect(box(page)).toHaveValue('Mine\nFrom the app');
	await expect(page.locator('.composer')).toContainText('made.csv');
	await expect(turn(page, 1)).toBeVisible();
	await expect(turn(page, 2)).toHaveCount(0);

	const saved = page.waitForEvent('download');
	await button(app, 'Export').click();
	expect(readFileSync(await (await saved).path(), 'utf8')).toBe('a,b');
	await button(app, 'Fail').click();
	await expect(page.getByRole('alert')).toHaveText('nothing is not defined');
	await expect
		.poll(async () => JSON.stringify(await keel.api('GET /api/apps/probe/log')))
		.toContain('nothing is not defined');
});

test('an app’s page opens a chat, sets its badge, and shows a card that leads back', async ({ page, keel }) => {
	await install(keel, probe);
	const session = await keel.session();
	await keel.ask(session, 'An earlier chat');
	await page.goto('/apps/probe');
	const app = frameOf(page, 'Probe');

	await app.getByLabel('Scratch').fill(session);
	await button(app, 'Tell').click();
	await expect(link(page, 'Probe (7)')).toBeVisible();
	await button(app, 'Go').click();
	await expect(turn(page, 1)).toContainText('An earlier chat');
	await expect(app.getByLabel('Scratch')).toBeHidden();

	await expect(page.getByText('Probe · Saved')).toBeVisible();
	await button(page, 'Open').click();
	await expect(app.locator('output')).toHaveText('At shelf 3');
	await expect(page.getByRole('complementary', { name: 'Probe' })).toBeVisible();
	await page.reload();
	await expect(link(page, 'Probe (7)')).toBeVisible();
});

const parts = (keel: Keel): Promise<{ number: number; audio: string }[]> => keel.api('GET /api/apps/probe/http/parts');

test('a recording outlasts a restart and a reload, and a refused part is kept', async ({
	page,
	context,
	keel,
	tolerate,
}) => {
	tolerate(outage);
	tolerate(/status of (409|503)/);
	await context.grantPermissions(['microphone']);
	await install(keel, probe);
	await page.goto('/apps/probe');
	const app = frameOf(page, 'Probe');
	const [bar, held] = [
		page.getByRole('region', { name: 'Recording' }),
		page.getByRole('region', { name: 'Undelivered audio' }),
	];
	await app.getByLabel('Scratch').fill('/parts');
	await button(app, 'Record').click();
	await expect(bar).toContainText('Probe is recording');
	await link(page, 'New chat').click();
	await expect.poll(() => parts(keel)).not.toEqual([]);

	await keel.kill();
	await expect(held).toContainText(/parts: [2-9]/);
	await page.route('**/http/parts?*', (route) => route.fulfill({ status: 503 }));
	await keel.start();
	const warned = page.waitForEvent('dialog').then((dialog) => dialog.accept());
	await page.goto('/apps/probe');
	await warned;
	await expect(held).toContainText('Audio for Probe waits');
	await expect(bar).toBeHidden();
	await page.unrouteAll();
	await button(app, 'Finish').click();
	await expect(app.locator('output')).toHaveText('Delivered');
	const taken = await parts(keel);
	expect(taken.length).toBeGreaterThan(2);
	expect(taken.map(({ number }) => number)).toEqual([...taken.keys()]);
	// Each is a whole file, which can be decoded without the others.
	const lengths = await page.evaluate(
		async (taken) => {
			const decode = ({ audio }: { audio: string }) =>
				new OfflineAudioContext(1, 1, 48_000).decodeAudioData(
					Uint8Array.from(atob(audio), (char) => char.charCodeAt(0)).buffer,
				);
			return (await Promise.all(taken.map(decode))).map(({ duration }) => duration);
		},
		taken.slice(0, 3),
	);
	expect(Math.min(...lengths)).toBeGreaterThan(0);

	await app.getByLabel('Scratch').fill('/full');
	await button(app, 'Record').click();
	await expect(held).toContainText('The meeting is over.');
	await button(bar, 'Stop recording').click();
	await expect(bar).toBeHidden();
	const saved = page.waitForEvent('download');
	await button(held, 'Save the audio').click();
	expect((await saved).suggestedFilename()).toMatch(/^probe-\d+-000\.webm$/);
	await button(held, 'Discard').click();
	await button(page.getByRole('dialog'), 'Discard').click();
	await expect(held).toBeHidden();
});

test('an app is reviewed, installed, upgraded, rolled back, switched off and removed', async ({
	page,
	keel,
	tolerate,
}) => {
	tolerate(/status of 4\d\d.*app-reviews/);
	const dialog = page.getByRole('dialog');
	const tile = page.getByRole('article', { name: 'Expenses' });
	const manage = (entry: string) =>
		button(tile, 'Manage Expenses')
			.click()
			.then(() => choose(page, entry));
	const folder = lay(keel, expenses({ colour: 'red' }));
	await page.goto('/apps');
	await button(page, 'Install…').click();
	await dialog.getByLabel('Address or path').fill(folder);
	await button(dialog, 'Review').click();
	await expect(dialog.getByRole('alert')).toContainText('colour');
	lay(keel, expenses());
	await button(dialog, 'Review').click();
	await expect(dialog.getByRole('definition').nth(1)).toHaveText(folder);
	await button(dialog, 'Install').click();
	await expect(tile).toContainText('1.0.0');
	await keel.api('POST /api/apps/expenses/tools/add', { what: 'tea', amount: 2 });

	const wider = expenses({ version: '2.0.0', data_version: 2, capabilities: { hosts: ['rates.example.com'] } });
	lay(keel, { ...wider, 'migrations/002.sql': 'ALTER TABLE expenses ADD currency TEXT;' });
	await manage('Check for an upgrade');
	await expect(dialog.getByRole('listitem').filter({ hasText: 'New in this version' })).toHaveText([
		/rates\.example\.com/,
	]);
	await button(dialog, 'Upgrade').click();
	await manage('Roll back to 1.0.0');
	await expect(dialog).toContainText('database of its own');
	await button(dialog, 'Roll back').click();
	await expect(tile).toContainText('1.0.0');

	await tile.getByRole('switch').click();
	await expect(tile).toContainText('Switched off');
	await expect(link(page, /^Expenses/)).toHaveCount(0);
	await tile.getByRole('switch').click();
	await expect(link(page, /^Expenses/)).toBeVisible();

	const entries = async () => (await keel.api('POST /api/apps/expenses/tools/list', {})).value;
	const kept = page.getByText('Data of removed apps');
	await manage('Remove…');
	await button(dialog, 'Remove').click();
	await expect(kept).toBeVisible();
	await install(keel, expenses());
	expect(await entries()).toMatchObject([{ what: 'tea' }]);

	await manage('Remove…');
	await dialog.getByLabel('Also delete its data').check();
	await button(dialog, 'Remove').click();
	await expect(tile).toBeHidden();
	await expect(kept).toBeHidden();
	await install(keel, expenses());
	expect(await entries()).toEqual([]);

	await keel.api('DELETE /api/apps/expenses');
	await button(page, 'Delete the data…').click();
	await button(dialog, 'Delete for good').click();
	await expect(kept).toBeHidden();
});

test('an extension is installed from an uploaded archive, and says why it broke', async ({ page, keel }) => {
	const buffer = execFileSync('tar', ['-czf', '-', '-C', lay(keel, faulty), 'app.json', 'server.ts']);
	const dialog = page.getByRole('dialog');
	const tile = page.getByRole('article', { name: 'Search guard' });
	await page.goto('/apps');
	await button(page, 'Install…').click();
	await dialog.locator('input[type=file]').setInputFiles({ name: 'guard.tgz', mimeType: 'application/gzip', buffer });
	await button(dialog, 'Review').click();
	await expect(dialog).toContainText('See and refuse calls of glob');
	await button(dialog, 'Install').click();
	await expect(tile.getByRole('switch')).toBeChecked();

	await trip(keel);
	await expect(link(page, 'Apps Needs you')).toBeVisible();
	await expect(tile).toContainText('The rules are missing.');
	await expect(tile.getByRole('switch')).not.toBeChecked();
	await button(tile, 'Manage Search guard').click();
	await choose(page, 'Details');
	await expect(dialog.getByRole('definition').nth(1)).toHaveText('guard.tgz');
});
