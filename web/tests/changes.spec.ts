import { button, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call } from './model';
import { png, projectChat } from './panel';

test('what commands changed is reviewed in the panel, and put back by file or by turn', async ({
	page,
	keel,
	model,
}) => {
	const { session, read, write } = await projectChat(keel, {
		'a.txt': 'one\n',
		'b.txt': 'two\n',
		'gone.txt': 'x\n',
		'dot.png': png,
	});
	await page.goto(`/chat/${session}`);
	await button(page, 'Side panel').click();
	const panel = page.getByRole('complementary', { name: 'Side panel' });
	await panel.getByRole('tab', { name: 'Changes' }).click();
	await expect(panel).toContainText('No file has changed yet');

	const command = 'echo more >> a.txt; echo more >> b.txt; rm gone.txt; mv dot.png moved.png';
	model.on('Rework', call('bash', { command }), { text: 'Reworked.' });
	model.on('Generate', call('bash', { command: 'mkdir out; cd out; touch $(seq 101 220)' }), { text: 'Generated.' });
	await keel.ask(session, 'Rework it');
	const first = panel.getByRole('region', { name: 'Changes of turn 1' });
	await expect(first).toContainText('5 files');
	write('b.txt', 'mine\n');
	await keel.ask(session, 'Generate some');
	const second = panel.getByRole('region', { name: 'Changes of turn 2' });
	await expect(second.getByRole('listitem')).toHaveCount(100);
	await button(second, 'Show more files').click();
	await expect(second.getByRole('listitem')).toHaveCount(120);
	await expect(turn(page, 2)).toContainText('120 files changed');

	await button(panel, 'Close the side panel').click();
	await button(turn(page, 1), 'Review').click();
	await button(first, /^File changed a\.txt \+1/).click();
	await expect(first.locator('ins')).toHaveText('more');
	await button(first, /^File added moved\.png/).click();
	await expect(first.getByRole('img', { name: 'After' })).toHaveJSProperty('naturalWidth', 1);
	await button(first, /^File changed b\.txt Conflict/).click();
	await expect(first).toContainText('It has changed since this turn.');
	await expect(button(first, 'Revert b.txt')).toHaveCount(0);
	await accessible(page);

	await button(first, 'Revert a.txt').click();
	await button(page.getByRole('alertdialog').or(page.getByRole('dialog')), 'Revert').click();
	await expect(button(first, /^File changed a\.txt Undone/)).toBeVisible();
	expect([read('a.txt'), read('gone.txt')]).toEqual(['one\n', undefined]);

	await button(first, 'Undo').click();
	await button(page, 'Undo the changes').click();
	await expect(page.getByText('Left alone: b.txt.').first()).toBeVisible();
	expect([read('b.txt'), read('gone.txt'), read('moved.png')]).toEqual(['mine\n', 'x\n', undefined]);
});
