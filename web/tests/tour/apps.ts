import type { Page } from '@playwright/test';
import { expenses, faulty, frameOf, install, lay, trip } from '../apps';
import type { Keel } from '../keel';
import { call } from '../model';
import type { View } from '../tour';

const chats = new WeakMap<Keel, string>();

export async function fill(keel: Keel) {
	for (const files of [expenses(), faulty]) await install(keel, files);
	await trip(keel);
	const source = lay(keel, expenses({ version: '1.1.0', capabilities: { hosts: ['rates.example.com'] } }));
	keel.model.on('lunch 12', call('app__expenses__add', { what: 'Lunch', amount: 12 }), {
		text: 'That makes 12 today.',
	});
	keel.model.on('other currencies', call('app', { action: 'install', path: source }));
	const session = await keel.session();
	await keel.ask(session, '@expenses lunch 12');
	await keel.ask(session, 'Let it take other currencies');
	chats.set(keel, session);
}

async function manage(page: Page, entry: string) {
	await page.goto('/apps');
	await page.getByRole('button', { name: 'Manage Expenses' }).click();
	await page.getByRole('menuitem', { name: entry }).click();
	await page.getByRole('dialog').waitFor();
}

export const views: View[] = [
	{
		name: 'apps',
		open: async (page) => {
			await page.goto('/apps');
			await page.getByRole('button', { name: 'Ask for a new app' }).waitFor();
		},
	},
	{
		name: 'apps-install',
		open: async (page) => {
			await page.goto('/apps');
			await page.getByRole('button', { name: 'Install…' }).click();
			await page.getByRole('dialog').waitFor();
		},
	},
	{ name: 'apps-review', needsContent: true, open: (page) => manage(page, 'Check for an upgrade') },
	{ name: 'apps-details', needsContent: true, open: (page) => manage(page, 'Details') },
	{
		name: 'apps-approval',
		needsContent: true,
		open: async (page, keel) => {
			await page.goto(`/chat/${chats.get(keel)}`);
			await page.getByRole('region', { name: 'Approval' }).waitFor();
		},
	},
	{
		name: 'apps-panel',
		needsContent: true,
		open: async (page, keel) => {
			await page.goto(`/chat/${chats.get(keel)}`);
			await page.getByRole('button', { name: 'Lunch Expenses' }).click();
			await frameOf(page, 'Expenses').getByRole('listitem').waitFor();
		},
	},
	{
		name: 'apps-full',
		needsContent: true,
		open: async (page) => {
			await page.goto('/apps/expenses');
			await frameOf(page, 'Expenses').getByRole('listitem').waitFor();
		},
	},
];
