import { statSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { box, button, outage, say, sessionOf, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call } from './model';

const png = Buffer.from(
	'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
	'base64',
);

const attach = (page: Page, name: string, buffer: Buffer, mimeType = 'text/plain') =>
	page.locator('input[type=file]').setInputFiles({ name, buffer, mimeType });
const attachments = (page: Page) => page.getByRole('list', { name: 'Attachments' }).getByRole('button');

async function choose(page: Page, menu: RegExp, item: string) {
	await button(page, menu).click();
	await page.getByRole('menuitemradio', { name: item }).click();
}

test('files that are chosen, pasted and dropped reach the model', async ({ page, model }) => {
	await page.goto('/');
	await attach(page, 'dot.png', png, 'image/png');
	for (const [type, name] of [
		['paste', '预算 2027.csv'],
		['drop', 'dropped.txt'],
	]) {
		await box(page).evaluate(
			(area, [type, name]) => {
				const data = new DataTransfer();
				data.items.add(new File([`inside ${name}`], name));
				const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
				area.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, init) : new DragEvent(type, init));
			},
			[type, name],
		);
	}
	await expect(attachments(page)).toHaveCount(3);
	await accessible(page);
	await button(page, 'Remove dropped.txt').click();

	const read = async () => call('read', { path: /\[Attached file: (.*?)\]/.exec(model.requests[0].body)[1] });
	model.on('Look', read, { text: 'Seen.' });
	await say(page, 'Look at these');
	await expect(turn(page, 1)).toContainText('Seen.');
	await expect(turn(page, 1).getByRole('img', { name: 'Attached image' })).toHaveJSProperty('naturalWidth', 1);
	const { body } = model.requests.at(-1);
	for (const part of [png.toString('base64'), 'inside 预算 2027.csv']) expect(body).toContain(part);
	expect(body).not.toContain('dropped');
	await button(turn(page, 1), /^预算 2027\.csv/).click();
	await expect(page.getByRole('complementary')).toContainText('inside 预算');
});

test('a photo too large for a model is kept, and the model gets a smaller copy', async ({ page, model }) => {
	await page.goto('/');
	await button(page, /^Model:/).waitFor();
	const size = await box(page).evaluate(async (area) => {
		const canvas = new OffscreenCanvas(3000, 600);
		const noise = new Uint8ClampedArray(3000 * 600 * 4).map(() => Math.random() * 255);
		canvas.getContext('2d').putImageData(new ImageData(noise, 3000), 0, 0);
		const clipboardData = new DataTransfer();
		clipboardData.items.add(new File([await canvas.convertToBlob()], 'photo.png', { type: 'image/png' }));
		area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
		return clipboardData.files[0].size;
	});
	expect(size).toBeGreaterThan(5 << 20);
	await expect(attachments(page)).toHaveCount(1);
	await button(page, 'Send').click();
	await expect(button(turn(page, 1), 'Retry')).toBeVisible();
	expect(model.requests[0].body.includes('data:image/jpeg;base64,')).toBe(true);
	expect(statSync(/Attached image: (.*?)]/.exec(model.requests[0].body)[1]).size).toBe(size);
	const link = await turn(page, 1).getByRole('link', { name: 'Attached image' }).getAttribute('href');
	expect(await page.evaluate(async (url) => (await (await fetch(url)).blob()).size, link)).toBe(size);
});

test('an oversized or unreadable upload is refused, and the draft stays', async ({ page, tolerate }) => {
	tolerate(/422|413/);
	await page.goto('/');
	await button(page, /^Model:/).waitFor();
	await box(page).fill('my words');
	await attach(page, 'good.txt', Buffer.from('fine'));
	await box(page).evaluate((area) => {
		const clipboardData = new DataTransfer();
		clipboardData.items.add(new File([new Uint8Array(33 << 20)], 'film.mp4'));
		area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
	});
	await expect(page.getByRole('alert')).toHaveText('film.mp4 is 33 MB, and the limit is 32 MB.');
	await attach(page, 'broken.png', Buffer.from('not a picture'), 'image/png');
	await expect(page.getByRole('alert')).toContainText('broken.png cannot be read as an image');
	await attach(page, 'nothing.txt', Buffer.alloc(0));
	await expect(page.getByRole('alert')).toHaveText('nothing.txt is empty.');
	await expect(box(page)).toHaveValue('my words');
	await expect(attachments(page)).toHaveCount(1);

	await box(page).evaluate((area: HTMLTextAreaElement) => {
		area.value = ''.padEnd((1 << 20) + 1, `${'many words '.repeat(9)}\n`);
		area.dispatchEvent(new InputEvent('input', { bubbles: true }));
	});
	await button(page, 'Send').click();
	await expect(page.getByRole('alert')).toContainText('over the limit of 1 MB');
	expect(await box(page).evaluate((area: HTMLTextAreaElement) => area.value.length)).toBe((1 << 20) + 1);
	await expect(attachments(page)).toHaveCount(1);
});

test('each chat has its own model, thinking level and mode', async ({ page, keel, model }) => {
	await page.goto('/');
	await button(page, 'Model: fake/m').click();
	await page.getByRole('combobox').fill('fake/other');
	await page.keyboard.press('Enter');
	await choose(page, /^Thinking:/, 'High');
	await choose(page, /^Permissions:/, 'Read only');
	await say(page, 'hello');
	await expect(turn(page, 1)).toContainText('fake/other');
	expect(model.requests[0].model).toBe('other');
	const session = () => keel.api(`GET /api/sessions/${sessionOf(page)}`);
	expect(await session()).toMatchObject({ model: 'fake/other', thinking: 'high', mode: 'read-only' });

	for (const [answer, shown] of [
		['Cancel', 'Read only'],
		['Give full access', 'Full access'],
	]) {
		await choose(page, /^Permissions:/, 'Full access');
		await button(page, answer).click();
		await expect(button(page, `Permissions: ${shown}`)).toBeVisible();
	}
	expect((await session()).mode).toBe('full');
	await page.getByRole('link', { name: 'New chat', exact: true }).click();
	for (const usual of ['Model: fake/m', 'Thinking: Default', 'Permissions: Auto'])
		await expect(button(page, usual)).toBeVisible();

	await choose(page, /^Permissions:/, 'Full access');
	await button(page, 'Give full access').click();
	await expect(button(page, 'Permissions: Full access')).toBeVisible();
	await page.reload();
	await expect(button(page, 'Permissions: Auto')).toBeVisible();
});

test('commands, skills and files are completed', async ({ page, keel, model, tolerate }) => {
	tolerate(outage);
	keel.write(
		'../skills/haiku/SKILL.md',
		'---\nname: haiku\ndescription: Answer in verse\n---\nUse seventeen syllables.',
	);
	keel.write('docs/road map.md', 'plans');
	await page.goto('/');
	await say(page, '/help');
	await expect(page.getByRole('status').filter({ hasText: '/compact' })).toBeVisible();
	expect((await keel.api('GET /api/sessions')).items).toEqual([]);

	await box(page).pressSequentially('/hai');
	await expect(page.getByRole('option')).toHaveText([/haiku.*Answer in verse/]);
	await page.keyboard.press('Enter');
	await box(page).pressSequentially('on @rdmp');
	await expect(page.getByRole('option')).toHaveText(['docs/road map.md']);
	await page.keyboard.press('Tab');
	await expect(box(page)).toHaveValue('/haiku on @"docs/road map.md" ');
	await page.keyboard.press('Enter');
	await expect(button(turn(page, 1), 'Retry')).toBeVisible();
	expect(model.requests[0].body).toContain('Use seventeen syllables.');
	expect(model.requests[0].body).toContain('is the file docs/road map.md');

	await box(page).pressSequentially('@"road m');
	await expect(page.getByRole('option')).toHaveText(['docs/road map.md']);
	await say(page, '/etc/hosts is wrong, says @../ too');
	await expect(turn(page, 2)).toContainText('Heard: /etc/hosts is wrong');
	await expect(turn(page, 2).getByText('@../ was left out, because it leads outside')).toBeVisible();
	const first = sessionOf(page);
	await page.route('**/commands', (route) => route.fetch().then(() => route.abort()), { times: 1 });
	await box(page).fill('/haiku once');
	await box(page).press('Enter');
	await expect(page.getByText('Keel does not answer')).toBeVisible();
	await box(page).press('Enter');
	await expect(box(page)).toHaveValue('');
	expect((await keel.api(`GET /api/sessions/${first}/transcript`)).items).toHaveLength(3);

	await say(page, '／新建');
	await expect(page.getByText('This is a new session.')).toBeVisible();
	await page.goto('/');
	await say(page, `/resume ${first}`);
	await expect(page).toHaveURL(`/chat/${first}`);
	expect((await keel.api('GET /api/sessions')).items).toHaveLength(2);
});

test('the gauge shows how full the context is, and summarises', async ({ page, keel, model }) => {
	await keel.api('PATCH /api/config', { providers: { fake: { context_window: 32000 } } });
	model.on('', { text: 'Noted.' });
	const session = await keel.session();
	await keel.ask(session, 'hello');
	await page.goto(`/chat/${session}`);
	await expect(button(page, /^Context: \d% full/)).toBeVisible();
	await keel.ask(session, 'many words '.repeat(4000));
	await button(page, /^Context: [2-7]\d% full/).click();
	await page.getByRole('menuitem', { name: 'Summarise now' }).click();
	await expect(turn(page, 3)).toContainText('summary');
	await expect(button(page, /^Context:/)).toHaveCount(0);
	await say(page, 'go on');
	await expect(button(page, /^Context: \d% full/)).toBeVisible();
});

// guarantee: draft-survives
test('a draft survives a switch, a reload and an outage, after which the view is current', async ({
	page,
	keel,
	model,
	tolerate,
}) => {
	tolerate(outage);
	const [mine, other] = [await keel.session({ title: 'Mine' }), await keel.session({ title: 'Other' })];
	model.on('look', call('glob', { pattern: '*' }), { text: 'A line.\n\n'.repeat(40) });
	for (const text of ['look once', 'look twice']) await keel.ask(mine, text);
	await page.goto(`/chat/${mine}`);
	await box(page).fill('half a thought');
	await attach(page, 'notes.txt', Buffer.from('notes'));
	await expect(attachments(page)).toHaveCount(1);
	await page.getByRole('link', { name: 'Other' }).click();
	await expect(box(page)).toHaveValue('');
	await box(page).fill('another');
	await page.goBack();
	await expect(box(page)).toHaveValue('half a thought');
	await page.reload();
	await expect(box(page)).toHaveValue('half a thought');

	await button(turn(page, 1), /^Worked for/).click();
	const place = () => page.getByRole('region', { name: 'Conversation' }).evaluate(({ scrollTop }) => scrollTop);
	const before = await place();
	await page.route('**/api/events*', (route) => route.abort());
	await keel.kill();
	await box(page).press('Enter');
	await expect(page.getByText('Keel does not answer')).toBeVisible();
	await page
		.getByRole('region', { name: 'Conversation' })
		.evaluate((scroller, top) => (scroller.scrollTop = top), before);
	await keel.start();
	await keel.ask(mine, 'while away');
	await keel.api(`PATCH /api/sessions/${other}`, { title: 'Renamed' });
	await page.unrouteAll();
	await expect(turn(page, 3)).toContainText('Heard: while away');
	await expect(page.getByRole('link', { name: 'Renamed' })).toBeVisible();
	await expect(button(turn(page, 1), /^Worked for/)).toHaveAttribute('aria-expanded', 'true');
	expect(await place()).toBe(before);

	// A message whose acknowledgement is lost stays a draft, and sending it again runs it once.
	await page.route('**/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 });
	await box(page).press('Enter');
	await expect(turn(page, 4)).toContainText('Heard: half a thought');
	await expect(page.getByText('Keel does not answer')).toBeVisible();
	await box(page).press('Enter');
	await expect(box(page)).toHaveValue('');
	expect((await keel.api(`GET /api/sessions/${mine}/transcript`)).items).toHaveLength(4);
	await expect(turn(page, 4)).toContainText('notes.txt');
});

// guarantee: keyboard-reaches-all
test('a chat works by keyboard, and an input method’s Enter does not send', async ({ page, context, model }) => {
	model.on('你好', call('bash', { command: 'true', host: true }), { text: 'Done.' });
	await page.goto('/');
	await expect(box(page)).toBeFocused();
	const cdp = await context.newCDPSession(page);
	await cdp.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
	await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
	await cdp.send('Input.insertText', { text: '你好' });
	await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
	await page.keyboard.press('Shift+Enter');
	await page.keyboard.type('again');
	await expect(box(page)).toHaveValue('你好\nagain');
	await page.keyboard.press('Enter');

	const tabTo = async (name: string | RegExp, key: string) => {
		await button(page.getByRole('main'), name).waitFor();
		for (
			let n = 0;
			n < 30 && !(await button(page.getByRole('main'), name).evaluate((it) => it.matches(':focus')));
			n++
		) {
			await page.keyboard.press(key);
		}
		await page.keyboard.press('Enter');
	};
	await expect(button(page, 'Allow once')).toBeEnabled();
	await expect(box(page)).toBeFocused();
	await tabTo('Allow once', 'Shift+Tab');
	await expect(turn(page, 1)).toContainText('Done.');
	await tabTo(/^Permissions:/, 'Tab');
	await expect(page.getByRole('menuitemradio', { name: 'Read only' })).toBeFocused();
	await page.keyboard.press('Enter');
	await expect(button(page, 'Permissions: Read only')).toBeFocused();
	await tabTo('Edit and resend', 'Shift+Tab');
	await expect(page.getByLabel('Edit the message')).toBeFocused();
	await page.keyboard.press('Escape');
	await page.keyboard.press('Shift+Escape');
	await expect(box(page)).toBeFocused();
	expect(model.requests.map(({ step }) => step)).toEqual([0, 1]);
});
