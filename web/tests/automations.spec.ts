import type { Page } from '@playwright/test';
import { createHmac } from 'node:crypto';
import { automate, fire, record } from './automations';
import { box, button, turn } from './chat';
import { accessible, expect, test } from './keel';

const form = (page: Page) => page.getByRole('dialog');
const field = (page: Page, name: string) => form(page).getByLabel(name, { exact: true });
const main = (page: Page) => page.getByRole('main');

async function begin(page: Page, name: string, when: string) {
	await page.goto('/');
	await page.getByRole('link', { name: 'Automations', exact: true }).click();
	await expect(page.getByText('Nothing is scheduled')).toBeVisible();
	await button(main(page), 'New automation').click();
	await field(page, 'Name').fill(name);
	await field(page, 'When').selectOption(when);
}

test('a reminder is made, run, paused, edited and deleted', async ({ page, keel }) => {
	await begin(page, 'Plants', 'Every weekday');
	await field(page, 'Time of day').fill('18:30');
	await field(page, 'Time zone').fill('Asia/Tokyo');
	await field(page, 'Message').fill('Water them');
	await expect(form(page).getByRole('status')).toContainText(/weekday.*18:30.*Next:/s);
	await accessible(page);
	await button(form(page), 'Create').click();
	await expect(page.getByText('It has not run yet')).toBeVisible();
	const stored = async () => (await keel.api('GET /api/automations')).items[0];
	expect(await stored()).toMatchObject({
		cron: '30 18 * * 1-5',
		timezone: 'Asia/Tokyo',
		text: 'Water them',
		to: 'web',
	});

	await button(page, 'Run now').click();
	await expect(record(main(page), /\d:\d\d/).first()).toContainText(/Completed.*Run by hand.*Water them/s);
	await page.getByRole('switch', { name: 'Enabled' }).uncheck();
	await expect(main(page).getByText('Paused')).toBeVisible();

	await button(page, 'Edit').click();
	await expect(field(page, 'When')).toHaveValue('weekdays');
	await field(page, 'When').selectOption('At an interval');
	await field(page, 'Every').fill('3');
	await field(page, 'Unit').selectOption('days');
	await button(form(page), 'Save').click();
	await page.getByRole('link', { name: 'All automations' }).click();
	await expect(main(page)).toContainText('Every 3 days');
	await page.getByRole('switch', { name: 'Enabled' }).check();
	await expect(main(page)).toContainText('Next:');

	await main(page).getByRole('link', { name: 'Plants' }).click();
	await button(page, 'Delete').click();
	await button(page, 'Delete for good').click();
	await expect(page.getByText('Nothing is scheduled')).toBeVisible();
});

test('a timetable that cannot work is refused in the server’s words', async ({ page, keel, tolerate }) => {
	tolerate(/status of 4\d\d/);
	const forecast = form(page).getByRole('status');
	await begin(page, 'Never', 'By a cron line');
	await field(page, 'Message').fill('Hello');
	await field(page, 'Cron line').fill('0 9 30 2 *');
	await expect(forecast).toContainText('0 9 30 2 *');
	await field(page, 'Cron line').fill('0 9 * * *');
	await field(page, 'Time zone').fill('Mars/Olympus');
	await expect(forecast).toContainText('Mars/Olympus');
	await field(page, 'Time zone').fill('UTC');
	await field(page, 'When').selectOption('Once');
	await field(page, 'Date and time').fill('2001-01-01T09:00');
	await expect(forecast).toContainText(/past|passed/);
	await button(form(page), 'Create').click();
	await expect(form(page).getByRole('alert')).toContainText(/past|passed/);
	expect((await keel.api('GET /api/automations')).items).toEqual([]);
});

test('a quiet agent keeps its limits, and each run has its reason and transcript', async ({ page, keel, model }) => {
	model.on('Look at the inbox', { text: 'One letter came.' });
	keel.write('inbox', 'a letter');
	await begin(page, 'Inbox', 'Every month');
	await form(page).getByText('Run an agent').click();
	await field(page, 'Instructions').fill('Look at the inbox');
	await field(page, 'Only when there is something to say').check();
	await field(page, 'Check first').fill('cat inbox');
	await form(page).getByText('More', { exact: true }).click();
	await field(page, 'Allowed without asking').fill('net:example.com');
	await field(page, 'Time limit').fill('90s');
	await field(page, 'Retries').fill('0');
	await field(page, 'Catch up within').fill('1h');
	await button(form(page), 'Create').click();
	await expect(page.getByText('It has not run yet')).toBeVisible();
	const [made] = (await keel.api('GET /api/automations')).items;
	expect(made).toMatchObject({
		quiet: true,
		check: 'cat inbox',
		grants: ['net:example.com'],
		timeout: '90s',
		retries: 0,
		catch_up: '1h',
	});

	await fire(keel, made.id);
	const { reason } = await fire(keel, made.id, 'skipped');
	const runs = record(main(page), /\d:\d\d/);
	await expect(runs.first()).toContainText(reason);
	await expect(runs.last()).toContainText(/tokens.*One letter came\./s);

	await runs.last().getByRole('link', { name: 'Transcript' }).click();
	await expect(turn(page, 1)).toContainText(/Keel does this itself.*a letter/s);
	await expect(turn(page, 2)).toContainText('One letter came.');
	await expect(page.getByText('It is in no list of chats.')).toBeVisible();
	await expect(box(page)).toHaveCount(0);
	await expect(button(page, 'Retry')).toHaveCount(0);
});

test('a webhook fires with the address and secret that its page shows', async ({ page }) => {
	await begin(page, 'Doorbell', 'When a webhook is called');
	await field(page, 'Message').fill('Somebody rang');
	await button(form(page), 'Create').click();
	await button(page, 'Show the address and secret').click();
	const shown = async (name: string) => (await record(page, name).locator('pre').innerText()).trim();
	const [url, secret] = [await shown('Address'), await shown('Secret')];
	const ring = async (body: string) => {
		const headers = { 'X-Hub-Signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}` };
		return (await fetch(url, { method: 'POST', body, headers })).ok;
	};
	expect(await ring('once')).toBe(true);
	await expect(record(main(page), /\d:\d\d/)).toContainText(/By webhook.*Somebody rang/s);

	await button(page, 'Make a new secret').click();
	await button(page.locator('dialog'), 'Make a new secret').click();
	await expect(record(page, 'Secret')).not.toContainText(secret);
	expect(await ring('twice')).toBe(false);
});

test('a long list is paged and searched, and the plans are a tab away', async ({ page, keel }) => {
	for (let number = 1; number <= 26; number++) await automate(keel, { name: `Job ${number}.`, text: 'Hello' });
	const jobs = main(page).getByRole('link', { name: /^Job/ });
	await page.goto('/automations');
	await expect(jobs).toHaveCount(25);
	await button(page, 'Older').click();
	await expect(jobs).toHaveText([/Job 1\./]);
	await page.getByLabel('Search by name').fill('job 26');
	await expect(jobs).toHaveText([/Job 26\./]);
	await page.getByRole('link', { name: 'Plans', exact: true }).click();
	await expect(page.getByText('No plans yet')).toBeVisible();
});
