import type { Page } from '@playwright/test';
import { box, button, outage, say, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call, held } from './model';
import { addAgents, addRoom, bubble, speaker } from './rooms';

const bar = (page: Page) => page.getByRole('group', { name: 'Members' });
const bubbles = (page: Page, number: number) => turn(page, number).getByRole('group', { name: /^Answer from/ });

test('a room is made, and each message reaches those whom it is for', async ({ page, keel, model }) => {
	await addAgents(keel);
	model.on('', { text: 'Noted.' });
	await page.goto('/');
	await page.getByRole('link', { name: 'Rooms' }).click();
	await button(page, 'New room').click();
	await expect(button(page, 'Create')).toBeDisabled();
	await page.getByLabel('Name', { exact: true }).fill('Launch');
	for (const name of ['Writer', 'Coder', 'Critic']) await page.getByRole('checkbox', { name }).check();
	await page.getByLabel('Primary').selectOption('coder');
	await accessible(page);
	await button(page, 'Create').click();
	await expect(page.getByRole('heading', { name: 'Launch' })).toBeVisible();

	await say(page, 'Hello');
	await expect(bubble(turn(page, 1), 'Coder')).toContainText('Noted.');

	await box(page).pressSequentially('@cri');
	await expect(page.getByRole('option')).toHaveText([/@Critic/]);
	await box(page).press('Enter');
	await bar(page).getByRole('button', { name: 'Writer' }).click();
	await expect(box(page)).toHaveValue('@Critic @Writer ');
	await box(page).press('Enter');
	await expect(bubbles(page, 2)).toHaveText([/Critic\s+Read-only\s+Noted/, /Writer\s+Read-only\s+Noted/]);

	await button(turn(page, 2), 'Reply to Writer').click();
	await expect(box(page)).toBeFocused();
	await page.reload();
	await expect(button(page, 'Cancel the reply')).toBeVisible();
	await say(page, 'Why?');
	await expect(bubbles(page, 3)).toHaveText([/Writer\s+Noted/]);
	await expect(turn(page, 3).getByRole('link', { name: 'In reply to Writer' })).toBeVisible();
	await expect(button(page, 'Cancel the reply')).toBeHidden();
	await button(turn(page, 3), 'Retry').click();
	await expect(bubbles(page, 4)).toHaveText([/Writer\s+Noted/]);
	await expect(button(page, /Fork from here|Edit and resend/)).toHaveCount(0);
	await accessible(page);

	await button(page, 'Change members').click();
	await page.getByRole('checkbox', { name: 'Coder' }).uncheck();
	await page.getByLabel('Primary').selectOption('critic');
	await button(page, 'Save').click();
	await expect(page.getByRole('dialog')).toBeHidden();
	await expect(bar(page)).not.toContainText('Coder');
	await say(page, 'Anyone?');
	await expect(bubbles(page, 5)).toHaveText([/Critic\s+Noted/]);
	expect(model.requests.map(speaker).toSorted().join()).toBe('Coder,Critic,Critic,Writer,Writer,Writer');

	await bubble(turn(page, 5), 'Critic').getByRole('link', { name: 'Critic' }).click();
	await expect(page.getByText('one member’s own context')).toBeVisible();
});

test('a room shows who is answering, who needs you and who failed, across a kill', async ({
	page,
	keel,
	model,
	tolerate,
}) => {
	tolerate(outage);
	const room = await addRoom(keel, 'Launch');
	const slow = held({ text: 'At last.' });
	model.on('ponder', slow);
	await page.goto(`/chat/${room}`);
	await say(page, '@coder @critic ponder');
	await expect(bar(page).getByRole('img', { name: 'Answering' })).toHaveCount(2);
	await button(page, 'Stop Critic').click();
	await expect(bubble(page, 'Critic')).toContainText('Stopped');
	await keel.kill();
	slow.release();
	await keel.start();
	await expect(bubble(page, 'Coder')).toContainText('At last.');
	await expect(bar(page).getByRole('img', { name: 'Answering' })).toHaveCount(0);

	model.on('deploy', call('bash', { command: 'true', host: true }), {
		text: 'Deployed, and all is well.',
		pace_ms: 50,
	});
	await say(page, '@coder deploy');
	await expect(bar(page).getByRole('button', { name: 'Coder' })).toContainText('Needs you');
	await button(turn(page, 2), /^Allow once/).click();
	await expect(bubble(turn(page, 2), 'Coder').getByRole('paragraph')).toHaveText('Deployed, and all is well.');

	await keel.api('DELETE /api/agents/critic');
	await expect(bar(page).getByRole('button', { name: 'critic' })).toContainText('Removed');
	model.on('vote', { text: 'Yes.' });
	await say(page, '@all vote');
	await expect(bubbles(page, 3)).toHaveText([/Yes/, /Yes/, /There is no agent/]);
	await expect(turn(page, 3).getByRole('alert')).toHaveCount(1);
	await page.setViewportSize({ width: 360, height: 700 });
	await accessible(page);
});
