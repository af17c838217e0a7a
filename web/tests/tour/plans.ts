import type { Page } from '@playwright/test';
import type { Keel } from '../keel';
import { call } from '../model';
import { draft, runUntil } from '../plans';
import type { View } from '../tour';

export async function fill(keel: Keel) {
	keel.model.on('List every recipe', call('write', { path: 'recipes/list.md', content: '- Soup\n' }), {
		text: 'There are 42 recipes, and recipes/list.md names them all.',
	});
	keel.model.on('Make one page for each', { text: 'I made the pages, but three recipes have no photo.' });
	const list = {
		title: 'Take stock',
		instructions: 'List every recipe in recipes/list.md.',
		check: 'test -s recipes/list.md',
	};
	const pages = {
		title: 'Build the pages',
		instructions: 'Make one page for each recipe, with its photo.',
		check: 'ls site/index.html',
	};
	const review = { title: 'Read it through', instructions: 'Proofread the pages, and report what you changed.' };
	await runUntil(keel, await draft(keel, 'List the recipes', [list]), 'completed');
	const goal = 'A small site of the recipes in this folder, which works offline.';
	await runUntil(keel, await draft(keel, 'A recipe site', [list, pages, review], { goal }), 'needs_you');
	const links = {
		title: 'Find dead links',
		instructions: 'Try each link, and note the dead ones.',
		check: 'test -e dead.txt',
	};
	await draft(keel, 'Mend the bookmarks', [links, review], {
		goal: 'No bookmark leads nowhere.',
		grants: ['net:example.com'],
	});
}

async function openPlan(page: Page, title: string) {
	await page.goto('/automations/plans');
	await page.getByRole('main').getByRole('link', { name: title }).click();
	await page.getByRole('main').locator('fieldset:enabled').waitFor();
}

export const views: View[] = [
	{
		name: 'plans',
		open: async (page) => {
			await page.goto('/automations/plans');
			await page.getByRole('main').locator('section a, .empty').first().waitFor();
		},
	},
	{ name: 'plan-draft', needsContent: true, open: (page) => openPlan(page, 'Mend the bookmarks') },
	{ name: 'plan-failed', needsContent: true, open: (page) => openPlan(page, 'A recipe site') },
	{
		name: 'plan-editor',
		needsContent: true,
		open: async (page) => {
			await openPlan(page, 'Mend the bookmarks');
			await page.getByRole('button', { name: 'Edit', exact: true }).click();
			await page.getByRole('main').locator('form').waitFor();
		},
	},
	{
		name: 'plan-chat',
		needsContent: true,
		open: async (page, keel) => {
			await page.goto(`/chat/${(await keel.api('GET /api/plans?status=draft')).items[0].session_id}`);
			await page.getByRole('link', { name: 'Open the plan' }).waitFor();
		},
	},
];
