import { say, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call, held } from './model';

const list = (first: string, second: string) =>
	call('checklist', {
		items: [
			{ text: 'Read <b>the</b> notes', state: first },
			{ text: 'Write the summary', state: second },
		],
	});

test('a checklist follows the work, and says what was left unfinished', async ({ page, model }) => {
	const onward = held(list('done', 'doing'));
	const answer = held({ text: 'That is all for now.' });
	model.on('Summarise', list('doing', 'todo'), onward, list('done', 'nearly'), answer);
	await page.goto('/');
	await say(page, 'Summarise my notes');
	const checklist = turn(page, 1).getByRole('group', { name: 'Checklist' });
	const marks = checklist.getByRole('img');
	await expect(checklist.getByRole('listitem')).toHaveText(['Read <b>the</b> notes', 'Write the summary']);
	await expect(checklist).toContainText('0 of 2 done');
	await expect(marks.first()).toHaveAccessibleName('Under way');

	onward.release();
	await expect(turn(page, 1).getByRole('button', { name: /^Checklist/ })).toHaveText(/Failed/);
	await page.reload();
	await expect(checklist).toContainText('1 of 2 done');
	await expect(marks.last()).toHaveAccessibleName('Under way');
	await accessible(page);

	answer.release();
	await expect(marks.last()).toHaveAccessibleName('Left unfinished');
});
