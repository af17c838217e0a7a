import { readFileSync } from 'node:fs';
import { frameOf } from './apps';
import { box, button, outage, say, turn } from './chat';
import { expect, test, type Keel } from './keel';

const tool = (keel: Keel, app: string, name: string, args: object) =>
	keel.api(`POST /api/apps/${app}/tools/${name}`, args).then(({ value }) => value);

test('Todo keeps what is being typed while the list changes, and undoes a deletion', async ({ page, keel }) => {
	await page.goto('/apps/todo');
	const app = page.frameLocator('iframe');
	await app.getByLabel('Add a task').fill('<b>Buy milk</b>');
	await page.keyboard.press('Enter');
	await button(app, '<b>Buy milk</b>').click();
	await page.keyboard.type(' and');
	await tool(keel, 'todo', 'add', { text: 'Pay the rent', due: '2020-01-01' });
	await expect(app.getByText('Overdue')).toBeVisible();
	await page.keyboard.type(' eggs\n');
	await button(app, 'Delete <b>Buy milk</b> and eggs').click();
	await button(app, 'Undo').click();
	await app.getByRole('checkbox', { name: 'Pay the rent' }).press('Space');
	await expect(app.getByText('Done · 1')).toBeVisible();
	await expect(app.getByRole('checkbox', { name: 'eggs' })).toBeFocused();
});

test('a long Todo list is paged and searched, and shows a new task that sorts last', async ({ page, keel }) => {
	for (let n = 1; n <= 55; n++) await tool(keel, 'todo', 'add', { text: `Water plant ${n}`, due: '2030-01-01' });
	await page.goto('/apps/todo');
	const app = page.frameLocator('iframe');
	const tasks = app.getByRole('listitem');
	await expect(tasks).toHaveCount(50);
	await app.getByLabel('Add a task').fill('Buy soil');
	await page.keyboard.press('Enter');
	await expect(tasks.first()).toHaveText('Buy soil');
	await button(app, /^Show more/).click();
	await expect(tasks).toHaveCount(56);

	await app.getByLabel('Search tasks').fill('53 WATER');
	await expect(tasks).toHaveText([/Water plant 53/]);
	await button(app, /^Water plant 53/).click();
	await keel.api('PATCH /api/config', { language: 'zh' });
	await button(app, '取消').click();
	await app.getByLabel('搜索待办').fill('cactus');
	await expect(app.getByText('没有包含这些词的未完成待办。')).toBeVisible();
});

test("Notes joins the user's typing with the agent's change", async ({ page, keel }) => {
	await tool(keel, 'notes', 'add', { title: 'Packing', text: 'passport\ncharger' });
	await page.goto('/apps/notes?at=1');
	const app = page.frameLocator('iframe');
	const text = app.getByRole('textbox', { name: 'Note', exact: true });
	await expect(text).toBeFocused();
	await page.keyboard.type('visa ');
	await tool(keel, 'notes', 'append', { id: 1, text: '雨伞' });
	await expect(text).toHaveValue(/雨伞/);
	await page.keyboard.type('and ');
	const joined = 'visa and passport\ncharger\n雨伞';
	await expect.poll(async () => (await tool(keel, 'notes', 'read', { id: 1 })).text).toBe(joined);

	const [saved] = await Promise.all([page.waitForEvent('download'), button(app, 'Download as Markdown').click()]);
	expect(readFileSync(await saved.path(), 'utf8')).toBe(`# Packing\n\n${joined}`);
	await button(app, 'Delete').click();
	await button(app, 'Restore').click();
	await expect(button(app, /^Packing/)).toBeVisible();
});

test('a note is written, found, pinned and deleted for good', async ({ page, keel }) => {
	await page.goto('/apps/notes');
	const app = page.frameLocator('iframe');
	await expect(app.getByText('No notes yet')).toBeVisible();
	await expect(button(app, 'Recently deleted')).toBeHidden();
	await button(app, 'New note').click();
	await app.getByLabel('Title').fill('Bread');
	await app.getByRole('textbox', { name: 'Note', exact: true }).fill('## Dough\n- **500 g** 面粉');
	const notes = app.getByRole('listitem');
	await expect(notes).toHaveText([/Bread.*Dough 500 g 面粉$/]);
	await tool(keel, 'notes', 'add', { text: 'Soup' });
	await expect(notes).toHaveText([/Soup/, /Bread/]);
	await button(app, 'Pin').click();
	await expect(notes).toHaveText([/Bread/, /Soup/]);
	await app.getByLabel('Search notes').fill('面粉 dough');
	await expect(notes).toHaveText([/Bread/]);

	await button(app, 'Delete').click();
	await button(app, 'Recently deleted').click();
	await expect(notes).toHaveText([/Bread/]);
	await button(app, 'Delete for good').click();
	await expect(notes).toHaveCount(0);
	expect((await tool(keel, 'notes', 'search', { removed: true })).total).toBe(0);
});

test('a message becomes a task, and an attachment a note that leads back', async ({ page }) => {
	await page.goto('/');
	const buffer = Buffer.from('\uFEFFeggs\r\n牛奶');
	await page.locator('input[type=file]').setInputFiles({ name: 'list.txt', mimeType: 'text/plain', buffer });
	await say(page, 'Shopping');
	await button(turn(page, 1).locator('footer'), 'Send to an app').click();
	await page.getByRole('menuitem', { name: 'Add to Todo' }).click();
	await expect(frameOf(page, 'Todo').getByRole('listitem')).toHaveText([/^Heard: Shopping/]);

	await button(page, 'Send list.txt to an app').click();
	await page.getByRole('menuitem', { name: 'Save to Notes' }).click();
	const notes = frameOf(page, 'Notes');
	await expect(notes.getByRole('textbox', { name: 'Note', exact: true })).toHaveValue('eggs\n牛奶');
	const chat = page.url();
	await page.goto('/apps/notes?at=1');
	await button(notes, 'Open its chat').click();
	await expect(page).toHaveURL((url) => url.pathname === new URL(chat).pathname);
});

test('Meeting Notes records, says what is missing, and then writes minutes', async ({ page, context, keel, model }) => {
	model.on('<transcript>', { text: '# Daily plan\n\n## Decisions\n- Keep a **list**.' });
	await context.grantPermissions(['microphone']);
	await page.goto('/apps/meetings');
	const app = page.frameLocator('iframe');
	await button(app, 'Record').click();
	await expect(app.getByRole('timer')).not.toHaveText('00:00');
	await button(app, 'Finish').click();
	await expect(app.getByRole('alert')).toContainText('transcription');

	await keel.api('PATCH /api/config', { routes: { transcription: ['fake/m'] } });
	// The button goes whenever an attempt is under way, and one that had begun by itself may succeed.
	await expect
		.poll(async () => {
			await button(app, 'Try again').evaluateAll((found) => found.forEach((retry) => retry.click()));
			return app.getByRole('listitem').allTextContents();
		})
		.toEqual(['Keep a list.', expect.stringContaining('What is on my list today?')]);
	await expect(app.getByLabel('Title')).toHaveValue('Daily plan');
	await button(app, 'Put the minutes into the message').click();
	await expect(box(page)).toHaveValue(/^# Daily plan.*Keep a \*\*list/s);
});

test('a meeting is paused while Keel is down, and resumed', async ({ page, context, keel, model, tolerate }) => {
	tolerate(outage);
	tolerate(/Keel does not answer/);
	model.on('<transcript>', { text: '# Two parts\n\nBoth were heard.' });
	await keel.api('PATCH /api/config', { routes: { transcription: ['fake/m'] } });
	await context.grantPermissions(['microphone']);
	await page.goto('/apps/meetings');
	const app = page.frameLocator('iframe');
	await button(app, 'Record').click();
	await expect(app.getByRole('timer')).not.toHaveText('00:00');
	await keel.kill();
	await button(app, 'Pause').click();
	await keel.start();
	const line = /What is on my list today\?/;
	await expect(app.getByRole('listitem')).toHaveText([line]);

	await button(app, 'Resume').click();
	await expect(app.getByRole('timer')).not.toHaveText('00:00');
	await button(app, 'Finish').click();
	await expect(app.getByText('Both were heard.')).toBeVisible();
	await expect(app.getByRole('listitem')).toHaveText([line, line]);
});

test('Meeting Notes imports a recording, and finds it again', async ({ page, keel, model, tolerate }) => {
	tolerate(/is over 16 MB/);
	model.on('<transcript>', { text: '# Plan\n\n## Actions\n1. Run `make`.\n   - <i>Today</i>\n2. Ship.' });
	await keel.api('PATCH /api/config', { routes: { transcription: ['fake/m'] } });
	await page.goto('/apps/meetings');
	const app = page.frameLocator('iframe');
	await expect(app.getByText('No meetings yet')).toBeVisible();
	async function pick(name: string, size: number) {
		const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(app, 'Import a recording').click()]);
		const buffer = Buffer.concat([Buffer.from('OggS'), Buffer.alloc(24), Buffer.from('OpusHead')], size);
		await chooser.setFiles({ name, mimeType: 'audio/ogg', buffer });
	}
	await pick('All day.ogg', 2 ** 24 + 1);
	await expect(page.getByText('All day.ogg is over 16 MB')).toBeVisible();
	await pick('Stand-up.ogg', 1000);
	await expect(app.getByRole('listitem')).toHaveText(['Run make.', '<i>Today</i>', 'Ship.', /What is on my list/]);
	await expect(app.getByRole('listitem').nth(2)).toHaveAttribute('value', '2');
	await expect(app.getByLabel('Title')).toHaveValue('Stand-up');

	await button(app, 'All meetings').click();
	await app.getByLabel('Search meetings').fill('ship budget');
	await expect(app.getByText('No meeting has those words.')).toBeVisible();
	await app.getByLabel('Search meetings').fill('ship list');
	await button(app, /^Stand-up/).click();
	await button(app, 'Delete').click();
	await expect(button(app, 'Restore')).toBeVisible();
	await button(app, 'All meetings').click();
	await button(app, 'Recently deleted').click();
	await expect(button(app, /^Stand-up/)).toBeVisible();
});
