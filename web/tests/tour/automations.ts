import type { Page } from '@playwright/test';
import { automate, fire } from '../automations';
import { button } from '../chat';
import type { Keel } from '../keel';
import type { View } from '../tour';

const digest = `Two pages changed since yesterday:

- **Release notes**: version 3.2 drops the old export format.
- **Status**: maintenance is planned for Sunday, 02:00 to 04:00.`;

export async function fill(keel: Keel) {
	keel.write('pages.txt', 'example.com/releases\nexample.com/status\n');
	keel.model.on('Read each page in pages.txt', { text: digest });
	keel.model.on('Sum up what was spent', { fail: 'quota' });
	await automate(keel, { name: 'Deploy finished', webhook: true, text: 'The site has been deployed.' });
	const spending = { name: 'Monthly spending', cron: '0 8 1 * *', prompt: 'Sum up what was spent.', retries: 0 };
	await fire(keel, await automate(keel, spending), 'failed');
	const to = `session:${await keel.session({ title: 'Balcony garden' })}`;
	await fire(
		keel,
		await automate(keel, { name: 'Water the plants', every: '3d', text: 'The tomatoes need water.', to }),
	);
	const watch = await automate(keel, {
		name: 'What changed',
		cron: '30 8 * * 1-5',
		prompt: 'Read each page in pages.txt, and tell me what changed.',
		quiet: true,
		check: 'cat pages.txt',
		grants: ['net:example.com'],
	});
	await fire(keel, watch);
	await fire(keel, watch, 'skipped');
}

async function openOne(page: Page, name: string) {
	await page.goto('/automations');
	await page.getByRole('main').getByRole('link', { name }).click();
	await page.getByRole('heading', { name: 'History' }).waitFor();
}

export const views: View[] = [
	{
		name: 'home',
		needsContent: true,
		async open(page) {
			await page.goto('/');
			await page.getByRole('heading', { name: 'Coming up' }).waitFor();
		},
	},
	{
		name: 'home-finished',
		needsContent: true,
		async open(page) {
			await page.goto('/');
			await page.getByRole('region', { name: 'Mend the bookmarks' }).waitFor();
			await page.getByRole('region', { name: 'Finished' }).evaluate((part) => part.scrollIntoView());
		},
	},
	{
		name: 'automations',
		async open(page) {
			await page.goto('/automations');
			await page.getByText(/Nothing is scheduled|What changed/).waitFor();
		},
	},
	{
		name: 'automation-new',
		async open(page) {
			await page.goto('/automations?new');
			await page.getByText('Run an agent').click();
			await page.getByRole('dialog').getByText('More', { exact: true }).click();
			await page.getByRole('dialog').getByRole('status').getByText('Every day').waitFor();
		},
	},
	{ name: 'automation', needsContent: true, open: (page) => openOne(page, 'What changed') },
	{
		name: 'automation-webhook',
		needsContent: true,
		async open(page) {
			await openOne(page, 'Deploy finished');
			await button(page, 'Show the address and secret').click();
			await page.getByText('To try it in a terminal').waitFor();
		},
	},
	{
		name: 'automation-transcript',
		needsContent: true,
		async open(page) {
			await openOne(page, 'What changed');
			await page.getByRole('link', { name: 'Transcript' }).last().click();
			await page.getByText('Two pages changed').waitFor();
		},
	},
	{
		name: 'automation-reminder',
		needsContent: true,
		async open(page) {
			await openOne(page, 'Water the plants');
			await page.getByRole('link', { name: 'The chat that it came from' }).click();
			await page.getByText('From Water the plants').waitFor();
		},
	},
];
