import type { Page } from '@playwright/test';
import { button } from '../chat';
import type { Keel } from '../keel';
import { pick, proposing, remember } from '../memory';
import { call } from '../model';
import type { View } from '../tour';

export async function fill(keel: Keel) {
	const old = await remember(keel, 'I cycle to work.');
	await remember(keel, 'I am vegetarian, and allergic to walnuts.', { kind: 'preference' });
	await remember(keel, 'The kitchen is being rebuilt, so there is no oven.', {
		kind: 'event',
		expires_at: '2099-05-01T00:00:00Z',
	});
	await remember(keel, '回答先给结论，再给理由。', { kind: 'workflow', scope: 'agent:keel', pinned: true });
	const said = 'I take the tram to work now. Which vegetarian lunch travels well?';
	keel.write('lunches.md', 'Lentil salad keeps for three days.');
	keel.model.on('take the tram', { text: 'A lentil salad: it needs no oven, and keeps for three days.' });
	keel.model.on(
		'my lunch notes',
		call('read', { path: 'lunches.md' }),
		call('remember', { text: 'Lentil salad keeps for three days.' }),
		{
			text: 'I have read them.',
		},
	);
	const session = await keel.session({ title: 'Lunch for the tram' });
	await keel.ask(session, said);
	proposing(keel, said, { text: 'Takes the tram to work.', replaces: old.id }, { text: 'Brings lunch from home.' });
	await keel.api(`POST /api/sessions/${session}/reflect`);
	await keel.ask(session, 'Look at my lunch notes.');
	await keel.api(`PATCH /api/runs/${(await keel.ask(session, 'Is lentil salad good for an ulcer?')).id}`, {
		retention: 'turn_only',
	});
}

async function openList(page: Page, query = '') {
	await page.goto(`/memory${query}`);
	await page.getByRole('main').locator('.memory, .empty').first().waitFor();
}

async function openChat(page: Page, keel: Keel) {
	await page.goto(`/chat/${(await keel.api('GET /api/sessions?q=tram')).items[0].id}?turn=1`);
	await page.locator('[aria-current=location] .answer p').waitFor();
}

export const views: View[] = [
	{ name: 'memory', open: (page) => openList(page) },
	{ name: 'memory-review', open: (page) => openList(page, '?state=candidate') },
	{
		name: 'memory-form',
		needsContent: true,
		open: async (page) => {
			await openList(page);
			await button(page, 'Edit').first().click();
			await page.getByRole('dialog').waitFor();
		},
	},
	{
		name: 'memory-import',
		needsContent: true,
		open: async (page) => {
			await openList(page);
			await button(page, 'Import, export and settings').click();
			await pick(page, 'Import from ChatGPT…');
			await page.getByRole('dialog').waitFor();
		},
	},
	{
		name: 'memory-given',
		needsContent: true,
		open: async (page, keel) => {
			await openChat(page, keel);
			await button(page, /^Memories it was given/)
				.first()
				.click();
			await page.getByRole('dialog').getByRole('link').first().waitFor();
		},
	},
	{
		name: 'memory-retention',
		needsContent: true,
		open: async (page, keel) => {
			await openChat(page, keel);
			await button(page, /^What is kept of the next message/).click();
			await pick(page, 'Not remembered');
			await page.getByRole('note').waitFor();
		},
	},
];
