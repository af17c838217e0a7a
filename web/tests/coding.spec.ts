import { readFileSync } from 'node:fs';
import { say, turn } from './chat';
import { twoWorktrees } from './coding';
import { accessible, expect, test } from './keel';
import { call } from './model';

test('a worktree is read, merged, and after a conflict discarded', async ({ page, keel }) => {
	const { id, path } = await twoWorktrees(keel);
	await page.goto(`/projects/${id}/worktrees`);
	const first = page.getByRole('region', { name: 'worker 1' });
	const second = page.getByRole('region', { name: 'worker 2' });
	await first.getByRole('button', { name: 'Not merged: menu.txt' }).click();
	await expect(first.locator('ins')).toHaveText('Leek <b>soup</b>');
	await accessible(page);
	await first.getByRole('button', { name: 'Merge', exact: true }).click();
	await expect(turn(page, 2).locator('ins').first()).toHaveText('Leek <b>soup</b>');
	expect(readFileSync(`${path}/menu.txt`, 'utf8')).toBe('Leek <b>soup</b>\nBread\n');

	await page.goBack();
	await expect(first).toHaveCount(0);
	await second.getByRole('button', { name: 'Merge', exact: true }).click();
	await expect(turn(page, 3)).toContainText('Nothing was merged');
	await page.goBack();
	await second.getByRole('button', { name: 'Discard' }).click();
	await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click();
	await expect(page.getByText('No worktrees')).toBeVisible();
});

test('a script shows the calls that it made', async ({ page, model }) => {
	const code = `await tools.bash({ command: 'echo inside' }); await tools.read({ path: 'none' }).catch(() => {}); return 42;`;
	model.on('Count', call('codemode', { code }), { text: 'It is 42.' });
	await page.goto('/');
	await say(page, 'Count them');
	await turn(page, 1)
		.getByRole('button', { name: /^Worked for/ })
		.click();
	await turn(page, 1)
		.getByRole('button', { name: /^Run a script/ })
		.click();
	const inner = turn(page, 1).getByRole('group', { name: 'Calls that it made' }).getByRole('button');
	await expect(inner).toHaveText([/Run\s+echo inside/, /Read\s+none\s+Failed/]);
});
