import type { Page } from '@playwright/test';
import type { Keel } from '../keel';
import { addRoom, speaker } from '../rooms';
import type { View } from '../tour';

export async function fill(keel: Keel) {
	const room = await addRoom(keel, 'Release notes');
	keel.model.on('Announce the offline mode', {
		text: 'Here is a first try:\n\n> **Work anywhere.** Your notes now open with no connection, and sync when you are back.',
	});
	await keel.ask(room, 'Announce the offline mode in two lines.');
	keel.model.on('Is that true, and clear', async () => {
		const asked = keel.model.requests.at(-1);
		return asked && speaker(asked) === 'Coder'
			? { text: 'Nearly. Text is cached, but `attachments` still need a connection.' }
			: { text: '“Work anywhere” promises too much. Lead with what it does.' };
	});
	await keel.ask(room, '@Coder @Critic Is that true, and clear?');
	keel.model.on('How long would attachments', { text: 'About two days, most of it for the limit on storage.' });
	const reply = { text: 'How long would attachments take?', reply_to: { turn: 2, agent: 'coder' } };
	const { run_id } = await keel.api(`POST /api/sessions/${room}/messages`, reply);
	await keel.api(`GET /api/runs/${run_id}?wait=60s`);
}

async function enter(page: Page) {
	await page.goto('/rooms');
	await page.getByRole('main').getByRole('link', { name: 'Release notes' }).click();
	await page.getByText('About two days').waitFor();
}

export const views: View[] = [
	{
		name: 'rooms',
		async open(page) {
			await page.goto('/rooms');
			await page.getByRole('button', { name: 'New room' }).waitFor();
		},
	},
	{
		name: 'room-new',
		async open(page) {
			await page.goto('/rooms?new');
			await page.getByRole('checkbox').first().waitFor();
		},
	},
	{ name: 'room-chat', needsContent: true, open: enter },
	{
		name: 'room-members',
		needsContent: true,
		async open(page) {
			await enter(page);
			await page.getByRole('button', { name: 'Change members' }).click();
		},
	},
];
