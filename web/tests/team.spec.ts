import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { box, button, outage, say, sessionOf, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call, held } from './model';
import { addCards, addProject, each, hire, light, report, tile, titlesIn, tree } from './team';

const leaveTheSandbox = call('bash', { command: 'echo published >> published.txt', host: true });

// guarantee: report-arrives-once
// guarantee: leader-can-control
test('three workers, one approval, one stop and a kill: each report arrives once, and the board ends right', async ({
	page,
	keel,
	model,
	tolerate,
}) => {
	tolerate(outage);
	const project = await addProject(keel, 'site');
	const jobs = [
		{ name: 'writer', card: 1, task: 'Job: write the pages' },
		{ name: 'publisher', card: 2, task: 'Job: publish the site' },
		{ name: 'translator', card: 3, task: 'Job: translate it all' },
	];
	const titles = ['Write the pages', 'Publish', 'Translate'];
	const writing = held({ text: 'The pages are written.' });
	model.on('Job: write', writing);
	model.on('Job: publish', leaveTheSandbox, { text: 'The site is published.' });
	model.on('Job: translate', held({ text: 'Never said.' }));
	model.on(
		'Launch the site',
		each(
			'create_card',
			titles.map((title) => ({ title })),
		),
		each('spawn_worker', jobs),
		{ text: 'Three workers have begun.' },
	);
	model.on('Drop the translation', call('stop_worker', { worker: 'translator' }), { text: 'It is stopped.' });
	// The leader closes the card of each worker that has completed.
	const close = async () => {
		const asked = model.requests.findLast(({ user }) => user.includes('Report from your worker'));
		const cards = [...(asked?.user ?? '').matchAll(/\(completed, card #(\d+)\)/g)].map(([, card]) => ({ card }));
		return cards.length > 0 ? each('close_card', cards) : { text: 'Noted.' };
	};
	model.on('Report from your worker', close, { text: 'Closed.' });

	await page.goto('/');
	await tree(page).getByRole('link', { name: 'Leader' }).click();
	await say(page, 'Launch the site');
	await expect(turn(page, 1)).toContainText('Three workers have begun.');
	const row = (name: string) => tree(page).getByRole('link', { name });
	await expect(light(row('writer'), 'Running')).toBeVisible();
	await expect(light(row('publisher'), 'Needs you')).toBeVisible();
	await expect(light(row('translator'), 'Running')).toBeVisible();

	await say(page, 'Drop the translation');
	await expect(report(page, 'translator')).toContainText('Stopped');

	// One report has arrived, one worker waits for the user, and one is in the middle of its request.
	await expect.poll(() => model.requests.some(({ user }) => user.includes('Job: write'))).toBe(true);
	await keel.kill();
	await expect(page.getByText('Disconnected from Keel')).toBeVisible();
	await keel.start();
	await expect(page.getByText('Disconnected from Keel')).toBeHidden();

	await button(page.getByRole('group', { name: 'publisher needs you' }), 'Allow once').click();
	await expect(report(page, 'publisher')).toContainText('The site is published.');
	writing.release();
	await expect(report(page, 'writer')).toContainText('The pages are written.');

	const closing = page.getByRole('article').filter({ has: report(page, 'writer') });
	await closing.getByRole('button', { name: /^Worked for/ }).click();
	await expect(closing).toContainText(/Close a card\s*#1/);

	await row('Board').click();
	await expect(titlesIn(page, 'Done')).toHaveText(['Publish', 'Write the pages']);
	await expect(titlesIn(page, 'Active')).toHaveText(['Translate']);
	await expect(page.getByRole('main').locator('.slots a')).toHaveText([/translator/]);
	await expect(light(tree(page), 'Running')).toHaveCount(0);

	// Another start finds nothing left to bring.
	await keel.kill();
	await keel.start();
	await page.goto(`/chat/${project.leader_session_id}`);
	await say(page, 'Anything else?');
	await expect(page.getByText('Heard: Anything else?')).toBeVisible();
	for (const { name } of jobs) await expect(report(page, name)).toHaveCount(1);
	const read = model.requests.at(-1)?.body.match(/(?<=Report from your worker \\")\w+/g);
	expect(read).toEqual(['translator', 'publisher', 'writer']);
	expect((await keel.api(`GET /api/projects/${project.id}/team`)).undelivered_reports).toBe(0);
	expect(keel.read(join(project.path, 'published.txt'))).toBe('published\n');
});

test('a report is the worker’s and a task the leader’s, and neither can be sent again', async ({
	page,
	keel,
	model,
}) => {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, 'Fix the menu');
	model.on('Job: fix', { text: 'Fixed, as @#1 asks. `@#1` is code. <img src=x onerror=alert(1)>' });
	model.on('Report from your worker', { text: 'Good.' });
	const name = '<b>fixer</b>';
	await hire(keel, project, { name, card: 1, role: 'builder', task: 'Job: fix the menu' });

	await page.goto(`/chat/${project.leader_session_id}`);
	await expect(turn(page, 2)).toContainText('Good.');
	await expect(report(page, name)).toContainText('Completed');
	await expect(report(page, name)).toContainText('<img src=x onerror=alert(1)>');
	await expect(report(page, name).getByRole('link', { name: '@#1' })).toHaveCount(2);
	await expect(button(turn(page, 1), /^(Edit and resend|Retry)$/)).toHaveCount(1);
	await expect(button(turn(page, 2), /^(Edit and resend|Retry)$/)).toHaveCount(0);
	await accessible(page);

	await report(page, name).getByRole('link', { name }).click();
	await expect(page.getByRole('group', { name: 'From the leader' })).toContainText('Job: fix the menu');
	await expect(button(turn(page, 1), /^(Edit and resend|Retry)$/)).toHaveCount(0);
	const bar = page.getByRole('navigation', { name: 'Team' });
	await expect(bar).toContainText('Worker · builder · @#1');
	await bar.getByRole('link', { name: '@#1' }).click();
	await expect(page.getByRole('heading', { name: 'Fix the menu' })).toBeVisible();
});

test('/project leads to a leader, where a retry stays, and a worker’s question and silence show', async ({
	page,
	keel,
	model,
}) => {
	const project = await addProject(keel, 'site');
	await keel.api('PATCH /api/config', { team: { silent_minutes: 0.02 } });
	await page.goto(`/chat/${await keel.session({ title: 'Earlier' })}`);
	await say(page, '/project site');
	await expect(page).toHaveURL(`/chat/${project.leader_session_id}`);
	await say(page, 'Hello');
	await button(turn(page, 1), 'Retry').click();
	await expect(turn(page, 2)).toContainText('Heard: Hello');
	await expect(page).toHaveURL(`/chat/${project.leader_session_id}`);

	model.on('Job: wait', held({ text: 'Never said.' }));
	model.on('Job: ask', call('ask_user', { question: 'Which bed?', options: ['East', 'West'] }), { text: 'Planted.' });
	model.on('Report from your worker', { text: 'Noted.' });
	await hire(keel, project, { name: 'waiter', task: 'Job: wait' }, { name: 'asker', task: 'Job: ask' });
	await expect(report(page, 'waiter')).toContainText('Silent for long');
	await button(page.getByRole('group', { name: 'asker needs you' }), 'East').click();
	await expect(report(page, 'asker').last()).toContainText('Planted.');
	await say(page, '/project back');
	await expect(page.getByRole('heading', { name: 'Earlier' })).toBeVisible();
});

test('a worker’s approval is answered on Home', async ({ page, keel, model }) => {
	model.on('Job: publish', leaveTheSandbox, { text: 'It is out.' });
	await hire(keel, await addProject(keel, 'site'), { name: 'publisher', task: 'Job: publish' });
	await page.goto('/');
	const home = page.getByRole('region', { name: 'Home' });
	await expect(home).toContainText('publisher');
	await home.getByRole('button', { name: 'Allow once' }).click();
	await expect.poll(() => model.requests.some(({ user }) => user.includes('It is out.'))).toBe(true);
	await expect(home.getByRole('button', { name: 'Allow once' })).toBeHidden();
});

test('the composer completes @#, and what is sent leads to the card', async ({ page, keel }) => {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, 'Fix the menu', 'Write the footer');
	await page.goto(`/chat/${project.leader_session_id}`);
	await box(page).pressSequentially('See @#');
	await expect(page.getByRole('option')).toHaveText([/@#1\s+Fix the menu/, /@#2\s+Write the footer/]);
	await box(page).pressSequentially('foot');
	await expect(page.getByRole('option')).toHaveCount(1);
	await box(page).press('Enter');
	await expect(box(page)).toHaveValue('See @#2 ');
	await box(page).press('Enter');
	await turn(page, 1).locator('.bubble').getByRole('link', { name: '@#2' }).click();
	await expect(page.getByRole('heading', { name: 'Write the footer' })).toBeVisible();
});

test('lights show in the tree, roll up when it is folded, and clear with a look', async ({ page, keel, model }) => {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, 'Publish');
	const { publisher = '' } = await hire(keel, project, { name: 'publisher', card: 1 });
	await keel.session({ title: 'An ordinary chat' });
	await keel.api(`POST /api/sessions/${project.leader_session_id}/seen`);
	await page.goto(`/projects/${project.id}`);
	await expect(page.getByRole('list', { name: 'Today' }).getByRole('link')).toHaveText(['An ordinary chat']);
	await expect(tree(page).getByRole('img')).toHaveCount(0);

	const thinking = held(leaveTheSandbox);
	model.on('Go on', thinking, { text: 'Published.' });
	await keel.api(`POST /api/sessions/${publisher}/messages`, { text: 'Go on' });
	await expect(light(tile(page, 1), 'Running')).toBeVisible();
	const head = tree(page).getByRole('button', { name: /^site/ });
	await head.click();
	await expect(light(head, 'Running')).toBeVisible();
	thinking.release();
	await expect(light(head, 'Needs you')).toBeVisible();

	await page.reload();
	await expect(head).toHaveAttribute('aria-expanded', 'false');
	await keel.api(`POST /api/approvals/${(await keel.api('GET /api/approvals')).items[0].id}`, { decision: 'once' });
	await expect(light(head, 'Unread')).toBeVisible();
	await tile(page, 1).getByRole('link', { name: 'publisher' }).click();
	await expect(turn(page, 1)).toContainText('Published.');
	await expect(tree(page).getByRole('img')).toHaveCount(0);
});

test('a project is added from the palette, and the tree works by keyboard', async ({ page, keel, tolerate }) => {
	tolerate(/422/);
	await page.goto('/');
	await expect(page.getByText('No chats yet')).toBeVisible();
	await expect(page.getByRole('heading', { name: 'Projects' })).toHaveCount(0);
	const choose = async (words: string) => {
		await button(page, 'Command palette').click();
		await page.getByRole('combobox').fill(words);
		await page.getByRole('option').first().click();
	};
	await choose('Add a project');
	await page.getByLabel('Folder').fill(join(keel.root, 'site'));
	await button(page, 'Add').click();
	await expect(page.getByRole('alert')).toContainText('does not exist');
	keel.write(join(keel.root, 'site', 'README.md'), '');
	await button(page, 'Add').click();
	await expect(page.getByText('No cards yet')).toBeVisible();

	const head = button(tree(page), 'site');
	await head.press('ArrowDown');
	await expect(tree(page).getByRole('link', { name: 'Leader' })).toBeFocused();
	await page.keyboard.press('ArrowLeft');
	await page.keyboard.press('ArrowLeft');
	await expect(head).toHaveAttribute('aria-expanded', 'false');
	await page.keyboard.press('Tab');
	await page.keyboard.press('Enter');
	await expect(button(page, 'Works in: site')).toBeVisible();
	await choose('board site');
	await expect(page.getByText('No cards yet')).toBeVisible();
});

test('thirty projects and fifty workers take few rows, and hide nobody who needs the user', async ({
	page,
	keel,
	model,
}) => {
	for (let n = 10; n < 39; n++) await addProject(keel, `project-${n}`);
	const project = await addProject(keel, 'the-last');
	model.on('Job: publish', leaveTheSandbox);
	const idle = Array.from({ length: 49 }, (_, n) => ({ name: `worker-${n}` }));
	await hire(keel, project, ...idle, { name: 'publisher', task: 'Job: publish' });
	await page.goto('/');
	const head = tree(page).getByRole('button', { name: /^the-last/ });
	await expect(light(head, 'Needs you')).toBeVisible();
	await expect(tree(page).locator('[data-row]')).toHaveCount(7);
	await head.click();
	await expect(light(tree(page).getByRole('link', { name: 'publisher' }), 'Needs you')).toBeVisible();
	await expect(tree(page).locator('[data-row]')).toHaveCount(16);
	await button(tree(page), '44 more').click();
	await expect(tree(page).getByRole('link', { name: 'worker-' })).toHaveCount(49);
});

// guarantee: project-identity-is-real-path
test('a project whose folder has gone says so, and keeps its board', async ({ page, keel }) => {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, 'Publish');
	rmSync(project.path, { recursive: true });
	await page.goto(`/projects/${project.id}`);
	await expect(tree(page)).toContainText('Folder missing');
	await expect(page.getByRole('main').getByRole('alert')).toContainText('does not exist');
	await expect(titlesIn(page, 'Active')).toHaveText(['Publish']);
	keel.write(join(project.path, 'README.md'), '');
	await button(page, 'Look again').click();
	await expect(tree(page)).not.toContainText('Folder missing');
});

test('the team tab stops and dismisses a worker, and replaces the leader', async ({ page, keel, model }) => {
	const project = await addProject(keel, 'site');
	model.on('Job: wait', held({ text: 'Never said.' }));
	model.on('Report from your worker', { text: 'Noted.' });
	await hire(keel, project, { name: 'waiter', task: 'Job: wait' }, { name: 'spare' });
	await page.goto(`/projects/${project.id}/team`);
	const member = (name: string) => page.getByRole('main').getByRole('group', { name, exact: true });
	await button(member('waiter'), 'Stop').click();
	await expect(button(member('waiter'), 'Stop')).toHaveCount(0);
	await expect.poll(() => model.requests.at(-1)?.user).toContain('(stopped');
	await button(member('spare'), 'Dismiss…').click();
	await button(page, 'Dismiss the worker').click();
	await expect(member('spare')).toHaveCount(0);

	await button(page, 'Replace…').click();
	await button(page, 'Replace').click();
	await page.locator('section', { hasText: 'Former leaders' }).getByRole('link').click();
	await expect(report(page, 'waiter')).toContainText('Stopped');
	await expect(page.getByRole('navigation', { name: 'Team' })).toContainText('Former leader');
	await expect(box(page)).toHaveCount(0);
	await page.getByRole('link', { name: 'Go to the leader' }).click();
	await expect(page.getByRole('navigation', { name: 'Team' })).toContainText('waiter');
	await say(page, 'Hello');
	await expect(turn(page, 1)).toContainText('Heard: Hello');
});

// guarantee: handbooks-are-live
test('handbooks are saved or refused with the cause, and their offer can be declined for good', async ({
	page,
	keel,
	model,
	tolerate,
}) => {
	tolerate(/422|409/);
	const project = await addProject(keel, 'site');
	await page.goto(`/projects/${project.id}/handbooks`);
	await button(page, 'No, and do not ask again').click();
	await expect(button(page, 'Write them')).toHaveCount(0);
	await page.reload();

	const slots = page.getByRole('form', { name: 'SLOTS.md' });
	await slots.getByRole('textbox').fill('## builder\n## builder\n');
	await expect(button(page, 'Write them')).toHaveCount(0);
	await button(slots, 'Save').click();
	await expect(slots.getByRole('alert')).toContainText('line 2');
	await expect(slots.getByRole('textbox')).toHaveValue('## builder\n## builder\n');
	expect(() => keel.read(join(project.path, 'SLOTS.md'))).toThrow();

	const leader = page.getByRole('form', { name: 'LEADER.md' });
	await leader.getByRole('textbox').fill('Keep every card small.');
	keel.write(join(project.path, 'LEADER.md'), 'Written by hand.');
	await button(leader, 'Save').click();
	await expect(leader.getByRole('alert')).toContainText('Written by hand.');
	await button(leader, 'Save mine instead').click();
	await expect(page.getByText('LEADER.md is saved.')).toBeVisible();
	await keel.ask(project.leader_session_id, 'Hello');
	expect(model.requests.at(-1)?.body).toContain('Keep every card small.');
});

test('the offer of handbooks, once accepted, sets the leader to write them', async ({ page, keel, model }) => {
	const project = await addProject(keel, 'site');
	model.on('handbooks', call('write', { path: 'LEADER.md', content: 'Review each card.' }), { text: 'Written.' });
	await page.goto(`/projects/${project.id}`);
	await button(page, 'Write them').click();
	await expect(turn(page, 1)).toContainText('Written.');
	await page.goto(`/projects/${project.id}/handbooks`);
	await expect(page.getByRole('textbox', { name: 'LEADER.md' })).toHaveValue('Review each card.');
});

test('a project that is forgotten leaves the tree, and a search still finds its leader', async ({ page, keel }) => {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, 'Publish');
	await page.goto(`/projects/${project.id}`);
	await expect(tile(page, 1)).toBeVisible();
	await page.route(`/api/projects/${project.id}/*`, () => {}); // What is asked for on the way out would be refused.
	await keel.api(`DELETE /api/projects/${project.id}`);
	await expect(page.getByText('There is no such project')).toBeVisible();
	await expect(tree(page)).toHaveCount(0);
	await page.getByPlaceholder('Search chats').fill('leader');
	await page.getByRole('link', { name: 'Leader of site' }).click();
	await say(page, 'Hello');
	await expect(turn(page, 1)).toContainText('Heard: Hello');
});

test('a new chat stays in its project, which goes by its name and has its own consent', async ({ page, keel }) => {
	await addProject(keel, 'shop/api');
	const [second, blog] = [await addProject(keel, 'wiki/api'), await addProject(keel, 'blog')];
	await keel.api(`PATCH /api/projects/${blog.id}`, { name: 'Diary' });
	const workIn = async (name: RegExp) => {
		await button(page, /^Works in/).click();
		await page.getByRole('menuitemradio', { name }).click();
	};
	await page.goto('/');
	await workIn(/blog$/);
	await expect.soft(button(page, 'Works in: Diary')).toBeVisible();
	await workIn(/shop.api$/);
	await button(page, /^Permissions/).click();
	await page.getByRole('menuitemradio', { name: /^Full access/ }).click();
	await button(page, 'Give full access').click();
	await expect(button(page, 'Permissions: Full access')).toBeVisible();
	await workIn(/wiki.api$/);
	await expect.soft(button(page, 'Permissions: Auto')).toBeVisible();

	await page.route(/\/api\/(projects|teams)\?/, () => {});
	await page.reload();
	await say(page, 'Where are we?');
	await expect(turn(page, 1)).toContainText('Heard');
	expect((await keel.api(`GET /api/sessions/${sessionOf(page)}`)).project_id).toBe(second.id);
});
