import type { Keel } from '../keel';
import { call, held } from '../model';
import type { View } from '../tour';

const sessions = new WeakMap<Keel, string>();

export async function fill(keel: Keel) {
	const tasks = [
		{ role: 'scout', task: 'Find where recipes are parsed, and which formats that code accepts.' },
		{ role: 'scout', task: 'List the recipes that have no photo.' },
		{ role: 'reviewer', task: 'Check the shopping list for quantities that do not add up.', timeout: 1 },
		{ role: 'worker', task: 'Fetch the unit tables.' },
	];
	keel.model.on('Look over the recipe folder', call('subagent', { tasks }));
	keel.model.on('Find where recipes are parsed', { text: 'In `parse.py`. It takes Markdown and plain text.' });
	keel.model.on('List the recipes that have no', call('grep', { pattern: 'photo:' }), held({}));
	keel.model.on('Check the shopping list', held({}));
	keel.model.on('Fetch the unit tables', call('bash', { command: 'make units', host: true }));
	const session = await keel.session({ title: 'Look over the recipes' });
	sessions.set(keel, session);
	await keel.api(`POST /api/sessions/${session}/messages`, { text: 'Look over the recipe folder before we publish.' });
}

export const views: View[] = [
	{
		name: 'subagents',
		needsContent: true,
		open: async (page, keel) => {
			await page.goto(`/chat/${sessions.get(keel)}`);
			await page.getByText(/timed out|超时/).waitFor();
		},
	},
];
