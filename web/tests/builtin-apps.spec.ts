import { readFileSync } from 'node:fs';
import { box, button } from './chat';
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
	await button(app, 'Try again').click();
	await expect(app.getByRole('listitem')).toHaveText(['Keep a list.', /What is on my list today\?/]);
	await expect(app.getByLabel('Title')).toHaveValue('Daily plan');
	await button(app, 'Put the minutes into the message').click();
	await expect(box(page)).toHaveValue(/^# Daily plan.*Keep a \*\*list/s);
});
