import { say, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call, held } from './model';

test('subagents show their progress in the turn, ask there, and can be stopped and opened', async ({ page, model }) => {
	const tasks = ['Count <b>the</b> notes', 'Try the host', 'Dawdle'].map((task) => ({ task }));
	const counted = held({ text: 'There are **two** notes.' });
	model.on('Survey', call('subagent', { tasks }), { text: 'All three have reported.' });
	model.on('Count <b>', call('glob', { pattern: '*.md' }), counted);
	model.on('Try the host', call('bash', { command: 'echo outside', host: true }), { text: 'It worked.' });
	model.on('Dawdle', held({ text: 'Never.' }));
	await page.goto('/');
	await say(page, 'Survey my notes');

	const rows = turn(page, 1).getByRole('list', { name: 'Subagents' }).getByRole('listitem');
	await expect(rows.nth(1).getByRole('img')).toHaveAccessibleName('Waiting for you');
	await expect(turn(page, 1)).toContainText('worker 2 · bash needs your approval');
	await expect(rows.first()).toContainText('Count <b>the</b> notes');
	await expect(rows.first()).toContainText('glob *.md');
	await accessible(page);
	await page.getByRole('button', { name: /^Allow once/ }).click();
	await expect(rows.nth(1).getByRole('img')).toHaveAccessibleName('Done');

	await page.reload();
	await page.getByRole('button', { name: 'Stop worker 3' }).click();
	await expect(rows.last().getByRole('img')).toHaveAccessibleName('Stopped');
	counted.release();
	await expect(turn(page, 1)).toContainText('All three have reported.');

	await turn(page, 1)
		.getByRole('button', { name: /^Worked for/ })
		.click();
	await expect(turn(page, 1)).toContainText('2 of 3 done');
	await rows
		.first()
		.getByRole('button', { name: /^worker 1/ })
		.click();
	await expect(rows.first().locator('strong')).toHaveText('two');
	await page.getByRole('link', { name: 'Open worker 1' }).click();
	await expect(page.getByRole('heading', { name: 'worker 1' })).toBeVisible();
	await expect(page.getByRole('main').getByRole('textbox')).toHaveCount(0);
	await expect(page.getByRole('button', { name: 'Copy the answer' })).toBeVisible();
	await expect(page.getByRole('button', { name: 'What is kept of this turn' })).toHaveCount(0);
	await page.getByRole('link', { name: 'Back to that chat' }).click();
	await expect(turn(page, 1)).toContainText('All three have reported.');
});
