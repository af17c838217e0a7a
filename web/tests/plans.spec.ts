import type { Page } from '@playwright/test';
import { accessible, expect, test } from './keel';
import { call, held } from './model';
import { draft, runUntil } from './plans';

const main = (page: Page) => page.getByRole('main');
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const column = (page: Page, name: string) => main(page).getByRole('region', { name, exact: true });
const step = (page: Page, number: number) => page.getByRole('listitem', { name: `Step ${number}` });

test('a plan is drafted from the board, edited, approved and followed to its end', async ({ page, keel, model }) => {
	const steps = [
		{ title: 'Index', instructions: 'Write the index.', check: 'test -e index.md' },
		{ title: 'Needless', instructions: 'Dawdle.' },
		{ title: '<b>Notes</b>', instructions: 'Write the notes.', check: 'test -e notes.md\u202e' },
	];
	model.on('Sort my papers', call('draft_plan', { title: 'Papers', goal: 'Order', steps }), { text: 'Have a look.' });
	model.on('Write the index.', call('write', { path: 'index.md', content: 'i' }), { text: 'The index is written.' });
	const writing = held(call('write', { path: 'notes.md', content: 'n' }));
	model.on('Write the notes.', writing, { text: 'The notes are written.' });

	await page.goto('/automations/plans');
	await expect(main(page).getByText('No plans yet')).toBeVisible();
	await button(page, 'New plan').click();
	await page.getByLabel('Goal').fill('Sort my papers');
	await button(page, 'Draft it').click();
	await expect(main(page).getByRole('button', { name: /Read.only/i })).toBeVisible();
	await page.getByRole('link', { name: 'Open the plan' }).click();
	await expect(main(page).locator('code', { hasText: 'notes.md' })).toHaveText('test -e notes.md\\u202e');
	await expect(main(page).getByText('<b>Notes</b>')).toBeVisible();
	await accessible(page);

	await button(page, 'Edit').click();
	await button(page, 'Remove Step 2').click();
	await button(page, 'Move Step 2 up').click();
	await step(page, 1).getByLabel('Check command').fill('test -e notes.md');
	await button(page, 'Add a step').click();
	await page.keyboard.type('Summary');
	await step(page, 3).getByLabel('Instructions').fill('Sum it up.');
	await page.getByLabel('Dollars at most').fill('2');
	await page.getByLabel('Grants').fill('net:example.com');
	await accessible(page);
	await button(page, 'Save as a new version').click();
	await expect(main(page).getByText('Without asking, it may connect to example.com')).toBeVisible();
	await expect(main(page).getByText('$2.00')).toBeVisible();

	await button(page, 'Versions').click();
	await page.getByRole('combobox', { name: 'Versions' }).selectOption({ index: 1 });
	await expect(page.getByRole('dialog').getByText('Dawdle.')).toBeVisible();
	await page.keyboard.press('Escape');

	await button(page, 'Approve version 2').click();
	await expect(main(page).getByText('Step 1 of 3 (<b>Notes</b>) is running.')).toBeVisible();
	writing.release();
	await expect(main(page).getByText('has no check, and waits for you to accept it')).toBeVisible();
	await button(page, 'Accept as done').click();
	await expect(main(page).getByText('Finished, with 3 of 3 steps done.')).toBeVisible();
	await expect(main(page).locator('summary')).toContainText(['Check passed', 'Check passed', 'Accepted by you']);
	expect(keel.read('notes.md')).toBe('n');

	await main(page).locator('summary').first().click();
	await expect(main(page).getByText('The check exited with 0').first()).toBeVisible();
	await page.getByRole('link', { name: 'Open the transcript' }).first().click();
	await expect(main(page).getByText('The notes are written.')).toBeVisible();
});

test('the board follows a plan that waits, pauses, fails and is cancelled', async ({ page, keel, model }) => {
	model.on('Ask which.', call('ask_user', { question: 'Which shelf?' }), { text: 'All is well.' });
	model.on('Look again', { text: 'Still well.' });
	const id = await draft(keel, 'Shelves', [{ title: 'Sort', instructions: 'Ask which.', check: 'echo untidy; false' }]);
	await page.goto('/automations/plans');
	await expect(column(page, 'Draft')).toContainText('Shelves');
	await runUntil(keel, id, 'waiting');
	await accessible(page);
	await column(page, 'Needs you').getByRole('link', { name: 'Shelves' }).click();

	await button(page, 'Pause').click();
	await expect(main(page).getByText('Step 1 of 1 (Sort) is paused.')).toBeVisible();
	await button(page, 'Resume').click();
	await page.getByLabel('Your answer').fill('The top one');
	model.on('The attempt before this one', { text: 'All is well.' });
	await button(page, 'Answer').click();
	await expect(main(page).getByText('failed its check 3 times')).toBeVisible();
	await expect(main(page).locator('details[open]').last()).toContainText('untidy');

	await button(page, 'Try again').click();
	await page.getByLabel('A note for the agent').fill('Look again');
	await page.getByRole('dialog').getByRole('button', { name: 'Try again' }).click();
	await expect(main(page).locator('summary', { hasText: 'Check failed' })).toHaveCount(6);
	expect(model.requests.some(({ user }) => user.includes('Look again'))).toBe(true);

	await button(page, 'Cancel the plan').click();
	await page.getByRole('dialog').getByRole('button', { name: 'Cancel the plan' }).click();
	await page.getByRole('link', { name: 'All plans' }).click();
	await column(page, 'Ended').getByRole('link', { name: 'Cancelled, with 0 of 1 steps done.' }).click();
	await button(page, 'Delete the plan').click();
	await button(page, 'Delete').click();
	await expect(main(page).getByText('No plans yet')).toBeVisible();
});

test('an edit of a version that has been replaced is refused, and kept on screen', async ({ page, keel, tolerate }) => {
	tolerate(/409/);
	const id = await draft(keel, 'Shelves', [{ title: 'Sort', instructions: 'Sort them.' }]);
	await page.goto(`/automations/plans/${id}?edit`);
	await page.getByLabel('Instructions').fill('Sort them by size.');
	await keel.api(`POST /api/plans/${id}/versions`, {
		base: 1,
		title: 'Other',
		steps: [{ title: 'Dust', instructions: 'Dust.' }],
	});
	await button(page, 'Save as a new version').click();
	await expect(page.getByRole('alert')).toContainText('Read version 2 first');
	await keel.api(`POST /api/plans/${id}/discard`, {});
	await expect(main(page).getByText('Discarded', { exact: true })).toBeVisible();
	await expect(page.getByLabel('Instructions')).toHaveValue('Sort them by size.');
});
