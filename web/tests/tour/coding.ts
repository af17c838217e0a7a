import { twoWorktrees } from '../coding';
import type { Keel } from '../keel';
import { call } from '../model';
import type { View } from '../tour';

const made = new WeakMap<Keel, { project: string; session: string }>();

const code = `const paths = (await tools.glob({ pattern: '*.txt' })).trim().split('\\n');
const texts = await Promise.all(paths.map((path) => tools.read({ path })));
return texts.join('').split('\\n').filter(Boolean).length;`;

export async function fill(keel: Keel) {
	const { id } = await twoWorktrees(keel);
	const session = await keel.session({ project_id: id, title: 'Count the dishes' });
	keel.model.on('How many dishes', call('codemode', { code }), { text: 'The menu has two dishes.' });
	await keel.ask(session, 'How many dishes are there?');
	made.set(keel, { project: id, session });
}

export const views: View[] = [
	{
		name: 'worktrees',
		needsContent: true,
		open: async (page, keel) => {
			await page.goto(`/projects/${made.get(keel)?.project}/worktrees`);
			await page
				.getByRole('button', { name: /^Not merged/ })
				.first()
				.click();
			await page.locator('ins').waitFor();
		},
	},
	{
		name: 'script',
		needsContent: true,
		open: async (page, keel) => {
			await page.goto(`/chat/${made.get(keel)?.session}`);
			await page.getByRole('button', { name: /^Worked for/ }).click();
			await page.getByRole('button', { name: /^Run a script/ }).click();
			await page.getByRole('group', { name: 'Calls that it made' }).waitFor();
		},
	},
];
