import type { Page } from '@playwright/test';
import type { Keel } from '../keel';
import { call } from '../model';
import type { View } from '../tour';

export async function fill(keel: Keel) {
	await keel.api('POST /api/agents', { id: 'scout', name: 'Scout', description: 'Looks things up' });
	await keel.api('PATCH /api/config', { providers: { fake: { models: { m: { input: 3, output: 15 } } } } });
	keel.model.on('Book the train', call('ask_user', { question: 'Morning or evening?' }));
	keel.model.on('Summarise the lease', { fail: 'quota' });
	for (const [text, settings] of Object.entries({
		'Tax return checklist': { archived: true },
		'Old packing list': { trashed: true },
		'Scratch notes on sourdough and its starter': { trashed: true },
		'Weekly review': { pinned: true },
		'Compare heat pumps for a small house': { agent: 'scout' },
		周末的购物清单: {},
		'Summarise the lease': {},
		'Book the train to Porto': {},
	})) {
		const { agent, ...place } = { agent: 'keel', ...settings };
		const session = await keel.session({ agent });
		await keel.ask(session, text);
		await keel.api(`PATCH /api/sessions/${session}`, place);
	}
}

const pressing = (name: string, button: string, shows: string): View => ({
	name,
	open: async (page) => {
		await page.goto('/');
		await page.getByRole('button', { name: button, exact: true }).click();
		await page.locator(shows).first().waitFor();
	},
});

const settingsPage = (name: string, shows: string): View => ({
	name,
	open: async (page) => {
		await page.goto(`/settings/${name}`);
		await page.getByRole('main').locator(shows).first().waitFor();
	},
});

async function pressOnRow(page: Page, key: string, shows: string) {
	await page.goto('/');
	await page.getByRole('link', { name: 'Weekly review' }).first().press(key);
	await page.locator(shows).first().waitFor();
}

export const views: View[] = [
	{ ...pressing('archive', 'Archived chats', 'nav :is(li, .empty)'), inSidebar: true },
	{ ...pressing('trash', 'Trash', 'nav :is(li, .empty)'), inSidebar: true },
	pressing('palette', 'Command palette', 'dialog [role=option]'),
	{ name: 'selecting', inSidebar: true, needsContent: true, open: (page) => pressOnRow(page, 'x', 'nav :checked') },
	{ name: 'shortcuts', needsContent: true, open: (page) => pressOnRow(page, '?', 'dialog kbd') },
	settingsPage('usage', 'table, .empty'),
	settingsPage('logs', 'details, .empty'),
	settingsPage('doctor', 'li h3'),
];
