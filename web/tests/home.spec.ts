import type { Page } from '@playwright/test';
import { automate, fire, record } from './automations';
import { box, button, say, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call, held } from './model';
import { draft } from './plans';
import { blocked, platform } from './platform';

const part = (page: Page, name: string) => page.getByRole('main').getByRole('region', { name, exact: true });

test('a result comes to Home, and a reply has it as context', async ({ page, keel, model }) => {
	await page.goto('/');
	await expect(page.getByRole('heading', { level: 1 })).toHaveText('What shall we work on?');
	await box(page).fill('Half a thought');

	model.on('Read the news', { text: 'The **bridge** is closed.' });
	await fire(keel, await automate(keel, { name: 'News', prompt: 'Read the news' }));
	await fire(keel, await automate(keel, { name: 'Plants', text: '<b>Water</b> **them**', cron: '0 9 29 2 *' }));
	const finished = part(page, 'Finished');
	await expect(record(finished, 'Plants')).toContainText('<b>Water</b> **them**');
	await expect(record(finished, 'News').locator('strong')).toHaveText('bridge');
	await expect(part(page, 'Coming up').getByRole('link').nth(1)).toContainText('Plants');
	await expect(box(page)).toHaveValue('Half a thought');
	await expect(box(page)).toBeFocused();
	await accessible(page);

	await button(record(finished, 'News'), 'Reply').click();
	await expect(turn(page, 1)).toContainText('From News');
	await say(page, 'Until when?');
	await expect(turn(page, 2)).toContainText('Heard:');
	expect(model.requests.at(-1)?.body).toContain('The **bridge** is closed.');
});

test('what has been seen stays for the visit, and is gone at the next', async ({ page, keel }) => {
	const id = await automate(keel, { name: 'Plants', text: 'Water them' });
	await fire(keel, id);
	await fire(keel, id);
	await page.goto('/');
	const plants = record(part(page, 'Finished'), 'Plants');
	await expect(plants).toContainText('The latest of 2');
	await expect.poll(async () => (await keel.api('GET /api/home')).finished.executions.count).toBe(0);
	await expect(page).not.toHaveTitle(/^\(/);
	await expect(plants).toBeVisible();

	await page.reload();
	await expect(part(page, 'Finished')).toContainText('Nothing since');
	await button(page, 'Show earlier').click();
	await expect(plants).toBeVisible();
	await button(page, 'Clear').click();
	await expect(plants).toHaveCount(0);
});

test('a question, an approval and a plan are answered in place', async ({ page, keel, model }) => {
	model.on('Book it', call('ask_user', { question: 'Which day?', options: ['Friday', 'Sunday'] }), { text: 'Booked.' });
	model.on('Note it', call('write', { path: 'note.md', content: 'Friday' }), { text: 'Noted.' });
	const step = held({ text: 'Swept.' });
	model.on('Sweep the floor', step);
	await keel.ask(await keel.session({ title: 'Trip' }), 'Book it');
	await keel.ask(await keel.session({ title: 'Notes', mode: 'ask' }), 'Note it');
	await draft(keel, 'Tidy up', [{ title: 'Sweep', instructions: 'Sweep the floor', check: 'true' }]);
	await page.goto('/');
	const needs = part(page, 'Needs you');

	await button(record(needs, 'Trip'), 'Friday').click();
	await expect(record(part(page, 'Finished'), 'Trip')).toContainText('Booked.');
	await button(record(needs, 'Notes'), 'Allow once').click();
	await expect(record(part(page, 'Finished'), 'Notes')).toContainText('Noted.');
	expect(keel.read('note.md')).toBe('Friday');

	await button(needs, 'Approve version 1').click();
	await expect(button(record(part(page, 'Under way'), 'Tidy up'), 'Pause')).toBeVisible();
	await expect(needs).toHaveCount(0);
	step.release();
	await expect(part(page, 'Finished').getByRole('link', { name: 'Tidy up' })).toBeVisible();
});

test('a failing automation, a stranger and an undelivered message are settled in place', async ({
	page,
	keel,
	model,
}) => {
	const telegram = await platform(keel, 'telegram');
	const [owner, stranger] = telegram.people;
	await keel.api('PATCH /api/config', { channels: { telegram: { ...telegram.settings, owner } } });
	await telegram.call('Fail', 1, blocked);
	await telegram.say(owner, 'Hello');
	await expect.poll(async () => (await keel.api('GET /api/channels/telegram')).undelivered).toBe(1);
	await telegram.say(stranger, 'Let me in');
	model.on('Read the news', { fail: 'quota' });
	await fire(keel, await automate(keel, { name: 'News', prompt: 'Read the news', retries: 0 }), 'failed');
	await page.goto('/');
	const needs = part(page, 'Needs you');

	await expect(needs.getByRole('heading')).toHaveText(/Needs you\s*3/);
	await accessible(page);
	await button(record(needs, 'News'), 'Pause').click();
	await button(needs, 'Turn away').click();
	await button(needs, 'Retry').click();
	await expect(needs).toHaveCount(0);
});

test('what is running is stopped from Home', async ({ page, keel, model }) => {
	model.on('Take your time', held({ text: 'Never said.' }));
	await fire(keel, await automate(keel, { name: 'Slow job', prompt: 'Take your time' }), 'running');
	await keel.api(`POST /api/sessions/${await keel.session({ title: 'Slow chat' })}/messages`, {
		text: 'Take your time',
	});
	await page.goto('/');
	await button(record(part(page, 'Under way'), 'Slow job'), 'Stop').click();
	await button(record(part(page, 'Under way'), 'Slow chat'), 'Stop').click();
	await expect(part(page, 'Under way')).toHaveCount(0);
	await expect(record(part(page, 'Finished'), 'Slow chat')).toContainText('Stopped');
});

test('a reminder in a chat is nobody’s message, and is counted until it is seen', async ({ page, keel }) => {
	const session = await keel.session({ title: 'Garden' });
	await page.goto('/settings/general');
	await fire(keel, await automate(keel, { name: 'Plants', text: 'Water *them*', to: `session:${session}` }));
	await expect(page).toHaveTitle(/^\(1\) /);
	await page.getByRole('link', { name: 'Garden' }).click();
	await expect(turn(page, 1)).toContainText('From Plants');
	await expect(turn(page, 1)).toContainText('Water *them*');
	await expect(turn(page, 1).getByRole('button', { name: /Retry|Edit/ })).toHaveCount(0);
	await expect(turn(page, 1).getByRole('button', { name: 'Copy the message' })).toBeVisible();
	await expect(page).not.toHaveTitle(/^\(/);
});

test('a Home that cannot be read says why, and does not pass for empty', async ({ page, tolerate }) => {
	tolerate(/500/);
	await page.route('/api/home?*', (route) => route.fulfill({ status: 500, json: { detail: 'The disk has failed.' } }));
	await page.goto('/');
	await expect(page.getByRole('alert')).toContainText('The disk has failed.');
	await expect(box(page)).toBeVisible();
});
