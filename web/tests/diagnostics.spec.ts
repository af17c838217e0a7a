import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accessible, expect, test } from './keel';

test('a backup is downloaded, and unused files are cleaned up', async ({ page, keel }) => {
	await keel.ask(await keel.session(), 'hello');
	await page.goto('/settings/backup');
	const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
	expect(download.suggestedFilename()).toMatch(/^keel-\d+-\d+\.zip$/);
	expect(readFileSync(await download.path(), 'latin1')).toContain('keel-backup.json');
	await page.getByRole('button', { name: 'Clean up now' }).click();
	await expect(page.getByText('Files removed: 0')).toBeVisible();
	await accessible(page);
});

test('usage follows new replies, and is charted, tabled and broken down', async ({ page, keel }) => {
	await keel.api('PATCH /api/config', { providers: { fake: { models: { m: { input: 100, output: 500 } } } } });
	await page.goto('/settings/usage');
	await expect(page.getByText('No usage in this period')).toBeVisible();
	const session = await keel.session();
	await keel.ask(session, 'one');
	await keel.ask(session, 'two');

	const [{ cost }] = (await keel.api('GET /api/usage')).items;
	const breakdown = page.getByRole('table', { name: 'Breakdown' }).getByRole('row').nth(1).locator('th, td');
	await expect(breakdown).toHaveText(['fake/m', '2', /K$/, /%$/, /^\d+$/, `$${cost.toFixed(2)}`]);
	await expect(page.getByRole('img', { name: 'Cost by day' }).locator('.day')).toHaveCount(30);
	await page.getByRole('radio', { name: 'Channel' }).check();
	await expect(breakdown.first()).toHaveText('API');
	await page.getByRole('radio', { name: 'Table' }).check();
	await expect(page.getByRole('table', { name: 'By day' }).getByRole('row')).toHaveCount(2);
	await accessible(page);

	await page.clock.setFixedTime(Date.now() + 10 * 24 * 3600_000);
	await page.getByRole('radio', { name: '7 days' }).check();
	await expect(page.getByText('No usage in this period')).toBeVisible();
});

test('the log is filtered, paged and followed', async ({ page, keel, model }) => {
	const line = (level: string, message: string) => `time=2027-01-02T03:04:05.000Z level=${level} msg="${message}"\n`;
	keel.write('../logs/keel-2027-01-01T00-00-00.000.log', line('ERROR', '<b>oldest</b>'));
	keel.write('../logs/keel.log', '');
	for (let n = 0; n < 100; n++) appendFileSync(join(keel.home, 'logs/keel.log'), line('INFO', `note ${n}`));
	await page.goto('/settings/logs');
	const messages = page.locator('summary .message');
	await expect(messages).toHaveCount(100);
	await page.getByRole('button', { name: 'Show older records' }).click();
	await expect(messages.last()).toHaveText('<b>oldest</b>');
	await page.getByRole('radio', { name: 'Warnings and errors' }).check();
	await expect(messages).toHaveCount(1);

	model.on('hello', { fail: 'quota' });
	const session = await keel.session();
	await keel.ask(session, 'hello');
	await expect(messages).toHaveText(['run failed', 'model request failed', '<b>oldest</b>']);
	await page.getByRole('searchbox', { name: 'Search the log' }).fill('RUN FAIL');
	await expect(messages).toHaveText(['run failed']);
	await messages.click();
	await accessible(page);
	await page.getByRole('link', { name: `${session}-1` }).click();
	await expect(page).toHaveURL(`/chat/${session}`);
});

test('the doctor puts what failed first, with its remedy, and runs again', async ({ page, model }) => {
	model.on('', { fail: 'quota' });
	await page.goto('/settings/doctor');
	const failed = page.getByRole('listitem').filter({ has: page.getByRole('img', { name: 'Failed' }) });
	await expect(
		page
			.getByRole('main')
			.getByRole('listitem')
			.filter({ has: page.locator('h3') })
			.first(),
	).toContainText('top it up');
	await expect(failed).toHaveCount(1);
	await accessible(page);
	model.on('', { text: 'ok' });
	await page.getByRole('button', { name: 'Run again' }).click();
	await expect(page.getByText('fake/m answers.')).toBeVisible();
	await expect(failed).toHaveCount(0);
	await expect(page.getByRole('heading', { name: 'Web and browser', level: 3 })).toBeVisible();
	expect(model.requests, 'each run costs a request').toHaveLength(2);
});
