import type { Page } from '@playwright/test';
import { box, button, say, sessionOf, turn } from './chat';
import { accessible, expect, test, type Keel } from './keel';
import { pick } from './memory';
import { call } from './model';

const stored = (page: Page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
const retentionsIn = async (keel: Keel, session: string) =>
	(await keel.api(`GET /api/sessions/${session}/transcript`)).items.map(({ retention = 'standard' }) => retention);

async function forNext(page: Page, choice: string) {
	await button(page, /^What is kept of the next message/).click();
	await pick(page, choice);
}

async function forTurn(page: Page, number: number, choice: string) {
	await button(turn(page, number), 'What is kept of this turn').click();
	await pick(page, choice);
}

test('one message goes off the record, is stored by no draft, and stays so when it is sent again', async ({
	page,
	keel,
	model,
}) => {
	const earlier = await keel.session({ title: 'Unread', retention: 'turn_only' });
	await keel.ask(earlier, 'my history');
	await page.goto('/');
	await expect(page.getByRole('group', { name: 'Unread' })).not.toContainText('my history');
	await box(page).fill('/offrecord my diagnosis');
	expect(await stored(page)).not.toContain('diagnosis');
	await box(page).fill('my diagnosis');
	expect(await stored(page)).toContain('diagnosis');
	await forNext(page, 'Off the record');
	await expect(page.getByRole('note')).toContainText('Next message: Off the record');
	expect(await stored(page)).not.toContain('diagnosis');
	await accessible(page);
	await box(page).press('Enter');
	await expect(turn(page, 1)).toContainText(/Off the record.*Heard: my diagnosis/s);
	await expect(page.getByRole('note')).toBeHidden();
	await say(page, 'and the weather?');
	await expect(turn(page, 2)).toContainText('Heard');
	expect(model.requests.at(-1)?.body).not.toContain('diagnosis');
	const first = sessionOf(page);
	expect(await retentionsIn(keel, first)).toEqual(['turn_only', 'standard']);

	await button(turn(page, 1), 'Edit and resend').click();
	await page.getByRole('textbox', { name: 'Edit the message' }).fill('my prognosis');
	expect(await stored(page)).not.toContain('prognosis');
	model.on('prognosis', { fail: 'auth' });
	await button(page, 'Resend').click();
	await expect(page).not.toHaveURL(`/chat/${first}`);
	await expect(turn(page, 1).getByRole('alert')).toBeVisible();
	model.on('prognosis', { text: 'It is good' });
	await button(turn(page, 1), 'Retry').click();
	await expect(turn(page, 2)).toContainText('It is good');
	expect(await retentionsIn(keel, sessionOf(page))).toEqual(['turn_only', 'turn_only']);
});

test('a chat has its retention before it exists, and a turn’s is changed afterwards', async ({ page, keel, model }) => {
	await page.goto('/');
	await forNext(page, 'What is kept of this chat…');
	await page.getByRole('radio', { name: /^Not searchable/ }).check();
	await button(page, 'Save').click();
	await box(page).fill('a surprise');
	await page.reload();
	await expect(page.getByRole('note')).toContainText('This chat: Not searchable');
	await expect(box(page)).toHaveValue('');
	await say(page, 'a present');
	await expect(turn(page, 1)).toContainText(/Not searchable.*Heard/s);
	const session = sessionOf(page);
	expect((await keel.api(`GET /api/sessions/${session}`)).retention).toBe('not_searchable');
	await box(page).fill('a second present');
	expect(await stored(page)).not.toContain('present');

	await forNext(page, 'What is kept of this chat…');
	await page.getByRole('radio', { name: /^Standard/ }).check();
	await button(page, 'Save').click();
	await expect(page.getByRole('note')).toBeHidden();
	await forTurn(page, 1, 'Not remembered');
	await expect(turn(page, 1)).toContainText('Not remembered');

	model.on('Guess', call('ask_user', { question: 'For whom?' }), { text: 'I see' });
	await say(page, 'Guess');
	await expect(box(page)).toHaveAttribute('placeholder', 'Your answer');
	await forNext(page, 'Off the record');
	await say(page, 'For a neighbour');
	await expect(turn(page, 2)).toContainText(/Off the record.*I see/s);
	expect(await retentionsIn(keel, session)).toEqual(['no_memory', 'turn_only']);
});

test('a deleted turn leaves every window, also one that was hidden', async ({ page, context, keel, tolerate }) => {
	tolerate(/404.*trace/); // The panel may ask once more before it knows.
	const session = await keel.session();
	for (let number = 1; number <= 14; number++) await keel.ask(session, `Message ${number}`);
	const other = await context.newPage();
	await other.goto(`/chat/${session}?turn=2`);
	await expect(turn(other, 2)).toBeInViewport();
	await page.bringToFront();
	await page.goto(`/chat/${session}`);
	await button(turn(page, 14), 'Show the trace').click();
	await forTurn(page, 14, 'Delete this turn…');
	await button(page, 'Delete for good').click();
	for (const each of [page, other]) await expect(turn(each, 14)).toHaveCount(0);
	await expect(page.getByRole('combobox', { name: 'Turn' })).toHaveValue('13');

	const hide = (value: boolean) =>
		other.evaluate((value) => {
			Object.defineProperty(document, 'hidden', { value, configurable: true });
			document.dispatchEvent(new Event('visibilitychange'));
		}, value);
	await hide(true);
	for (const number of [1, 13]) {
		const { items } = await keel.api(`GET /api/sessions/${session}/transcript?cursor=${number + 1}&limit=1`);
		await keel.api(`DELETE /api/runs/${items[0].run_id}`);
	}
	await hide(false);
	for (const number of [1, 13]) await expect(turn(other, number)).toHaveCount(0);
	await expect(turn(other, 2)).toContainText('Message 2');
	await page.goto(`/chat/${session}?turn=1`);
	await expect(page.getByText('That turn has been deleted.')).toBeVisible();
});

test('an answer that is being typed on a card is stored only for a standard turn', async ({ page, keel, model }) => {
	model.on('Guess', call('ask_user', { question: 'For whom?' }));
	const [plain, secret] = [await keel.session(), await keel.session({ retention: 'turn_only' })];
	const answer = page.getByRole('region', { name: 'Question' }).getByRole('textbox');
	await keel.ask(secret, 'Guess');
	for (const path of ['/', `/chat/${secret}`]) {
		await page.goto(path);
		await answer.fill('a neighbour');
		expect(await stored(page)).not.toContain('neighbour');
	}
	await keel.ask(plain, 'Guess');
	await page.goto(`/chat/${plain}`);
	await answer.fill('a cousin');
	await expect.poll(() => stored(page)).toContain('cousin');
});
