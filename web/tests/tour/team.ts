import type { Page } from '@playwright/test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Keel } from '../keel';
import { call } from '../model';
import { addCards, addProject, each, tree } from '../team';
import type { View } from '../tour';

const spec =
	'Search must work **offline**.\n\n- Match titles and ingredients\n- Keep the index under 200 KB\n\nIt builds on @#1.';

export async function fill(keel: Keel) {
	rmSync((await addProject(keel, 'old-blog')).path, { recursive: true });
	const project = await addProject(keel, 'cookbook');
	keel.write(join(project.path, 'LEADER.md'), 'Keep cards small. Have each one reviewed before you close it.\n');
	keel.write(
		join(project.path, 'SLOTS.md'),
		'## builder\n\nMake the change, and test it.\n\n## reviewer\nmodel: fake/other\n\nRead the change. Edit nothing.\n',
	);
	await keel.api(`POST /api/projects/${project.id}/leader`, {});
	const { leader } = await keel.api(`GET /api/projects/${project.id}/team`);

	await addCards(keel, project, 'Lay out the recipe page');
	await keel.api('POST /api/cards/1/move', { status: 'done' });
	keel.model.on('Build the search box', {
		text: 'Search works offline. The index is 84 KB, and all **12 tests** pass.',
	});
	keel.model.on('Upload the site', call('bash', { command: 'cp -r site ../published', host: true }));
	keel.model.on('Report from your worker', { text: 'Search is ready for review. Publishing waits for your approval.' });
	keel.model.on(
		'Add search, and publish',
		each('create_card', [
			{ title: 'Search by ingredient', spec },
			{ title: 'Publish the site' },
			{ title: 'Print a recipe on one page, without its photos' },
		]),
		each('spawn_worker', [
			{ name: 'search', card: 2, role: 'builder', task: 'Build the search box, as @#2 says.' },
			{ name: 'checker', card: 2, role: 'reviewer' },
			{ name: 'release', card: 3, role: 'builder', task: 'Upload the site.' },
		]),
		{ text: 'I made three cards. Work has begun on @#2 and @#3.' },
	);
	await keel.ask(leader.session_id, 'Add search, and publish the site.');
	await keel.api('PUT /api/cards/2/pin', { pinned: true });
	await keel.api('POST /api/cards/2/links', {
		url: 'https://example.com/cookbook/pull/14',
		title: 'Add the search box',
	});
	const transcript = async () => JSON.stringify(await keel.api(`GET /api/sessions/${leader.session_id}/transcript`));
	await expect.poll(transcript).toContain('Search is ready');
}

async function openRow(page: Page, name: string) {
	await page.goto('/');
	const project = tree(page).getByRole('listitem', { name: 'cookbook' });
	const head = project.getByRole('button').first();
	if ((await head.getAttribute('aria-expanded')) === 'false') await head.click();
	await project.getByRole('link', { name }).click();
}

async function openTab(page: Page, name: string) {
	await openRow(page, 'Board');
	await page.getByRole('navigation', { name: 'cookbook' }).getByRole('link', { name }).click();
}

const shows = (page: Page, text: string) => page.getByRole('main').getByText(text).first().waitFor();

const full: Record<string, (page: Page) => Promise<unknown>> = {
	'team-board': (page) => openRow(page, 'Board').then(() => shows(page, 'Publish the site')),
	'team-members': (page) => openTab(page, 'Team').then(() => shows(page, 'Former leaders')),
	'team-handbooks': (page) => openTab(page, 'Handbooks').then(() => shows(page, 'SLOTS.md')),
	'team-details': (page) => openTab(page, 'Details').then(() => shows(page, 'Forget this project')),
	'team-leader': (page) => openRow(page, 'Leader').then(() => shows(page, 'Allow once')),
	'team-worker': (page) => openRow(page, 'search').then(() => shows(page, 'Build the search box')),
	'team-card': (page) => page.goto('/cards/2').then(() => shows(page, 'checker')),
	'team-card-edit': async (page) => {
		await page.goto('/cards/2');
		await page.getByRole('button', { name: 'Edit', exact: true }).click();
	},
};

export const views: View[] = [
	{
		name: 'team-unknown',
		open: (page) => page.goto('/projects/gone').then(() => shows(page, 'There is no such project')),
	},
	{ name: 'team-tree', needsContent: true, inSidebar: true, open: (page) => openRow(page, 'Board') },
	...Object.entries(full).map(([name, open]) => ({ name, open, needsContent: true })),
];
