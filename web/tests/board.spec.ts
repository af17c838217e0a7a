import type { Locator, Page } from '@playwright/test';
import { button } from './chat';
import { accessible, expect, test, type Keel } from './keel';
import { held } from './model';
import { addCards, addProject, column, hire, tile, titlesIn, tree } from './team';

async function openBoard(page: Page, keel: Keel) {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, 'One', 'Two', 'Three');
	await keel.api(`POST /api/projects/${project.id}/handbooks/decline`);
	await page.goto(`/projects/${project.id}`);
	await expect(titlesIn(page, 'Active')).toHaveText(['One', 'Two', 'Three']);
	const stored = async () =>
		(await keel.api(`GET /api/projects/${project.id}/cards`)).items.map(
			({ title, status }: Record<string, string>) => `${title} ${status}`,
		);
	return { project, stored };
}

const middleOf = (element: Locator) =>
	element.evaluate((it) => {
		const { x, y, width, height } = it.getBoundingClientRect();
		return { x: x + width / 2, y: y + height / 2 };
	});

async function carry(page: Page, from: Locator, to: Locator) {
	const [start, end] = [await middleOf(from), await middleOf(to)];
	await page.mouse.move(start.x, start.y);
	await page.mouse.down();
	await page.mouse.move(start.x + 5, start.y + 5);
	await page.locator('#dnd-action-dragged-el').waitFor();
	await page.mouse.move(end.x, end.y, { steps: 5 });
}

test('the mouse drags a card within a column and to another, while the board changes', async ({ page, keel }) => {
	const { project, stored } = await openBoard(page, keel);
	await carry(page, tile(page, 3), tile(page, 1));
	await expect(titlesIn(page, 'Active')).toHaveText(['Three', 'One', 'Two']);
	await page.mouse.up();
	await expect.poll(stored).toEqual(['Three active', 'One active', 'Two active']);
	await expect(page.locator('#dnd-action-dragged-el')).toHaveCount(0);

	await carry(page, tile(page, 1), column(page, 'Done'));
	await expect(titlesIn(page, 'Done')).toHaveText(['One']);
	await addCards(keel, project, 'Four');
	await page.mouse.up();
	await expect(titlesIn(page, 'Active')).toHaveText(['Three', 'Two', 'Four']);
	expect(await stored()).toEqual(['Three active', 'Two active', 'Four active', 'One done']);

	// It can visit another column, and come back to the top of its own.
	await expect(page.locator('#dnd-action-dragged-el')).toHaveCount(0);
	const top = await middleOf(tile(page, 3));
	await carry(page, tile(page, 3), column(page, 'Archived'));
	await expect(titlesIn(page, 'Archived')).toHaveText(['Three']);
	await page.mouse.move(top.x, top.y);
	await expect(titlesIn(page, 'Active')).toHaveText(['Three', 'Two', 'Four']);
	await page.mouse.up();
	await expect(page.locator('#dnd-action-dragged-el')).toHaveCount(0);

	// Let go outside the columns, it goes back, and the board is live again.
	await carry(page, tile(page, 2), page.getByRole('heading', { name: 'site' }));
	await page.mouse.up();
	await addCards(keel, project, 'Five');
	await expect(titlesIn(page, 'Active')).toHaveText(['Three', 'Two', 'Four', 'Five']);
	await tile(page, 2).click();
	await expect(page).toHaveURL('/cards/2');
});

test.describe('on a phone', () => {
	test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 844 } });

	test('a finger drags a card after a hold, and opens it with a tap', async ({ page, keel, context }) => {
		const { stored } = await openBoard(page, keel);
		const screen = await context.newCDPSession(page);
		const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...touchPoints: { x: number; y: number }[]) =>
			screen.send('Input.dispatchTouchEvent', { type, touchPoints });
		await touch('touchStart', await middleOf(tile(page, 2)));
		await page.locator('#dnd-action-dragged-el').waitFor();
		await expect(async () => {
			await touch('touchMove', await middleOf(column(page, 'Done').locator('ul')));
			expect(await titlesIn(page, 'Done').allTextContents()).toEqual(['Two']);
		}).toPass();
		await touch('touchEnd');
		await expect.poll(stored).toEqual(['One active', 'Three active', 'Two done']);
		await tile(page, 1).tap();
		await expect(page).toHaveURL('/cards/1');
	});
});

test('the keyboard and the menu add, move and pin cards', async ({ page, keel }) => {
	const { stored } = await openBoard(page, keel);
	const first = tile(page, 1).getByRole('link');
	await first.press('Alt+ArrowDown');
	await expect(titlesIn(page, 'Active')).toHaveText(['Two', 'One', 'Three']);
	await expect(first).toBeFocused();
	await button(page, 'Actions for One').press('Enter');
	await page.getByRole('menuitemradio', { name: 'Archived' }).press('Enter');
	await expect(titlesIn(page, 'Archived')).toHaveText(['One']);
	await expect(first).toBeFocused();

	await button(page, 'Actions for Three').click();
	await page.getByRole('menuitem', { name: 'Pin' }).click();
	await button(page, 'New card').click();
	await page.getByLabel('Title').fill('<i>Four</i> **4**');
	await page.keyboard.press('Enter');
	await expect(titlesIn(page, 'Active')).toHaveText(['Three', 'Two', '<i>Four</i> **4**']);
	expect(await stored()).toEqual(['Three active', 'Two active', '<i>Four</i> **4** active', 'One archived']);
	await accessible(page);
});

test('a long closed column shows its latest cards, and takes a drop among them', async ({ page, keel }) => {
	const { project, stored } = await openBoard(page, keel);
	for (let number = 4; number < 39; number++) {
		await addCards(keel, project, `Card ${number}`);
		await keel.api(`POST /api/cards/${number}/move`, { status: 'done' });
	}
	await expect(titlesIn(page, 'Done').first()).toHaveText('Card 9');
	await expect(titlesIn(page, 'Done').last()).toHaveText('Card 38');
	await carry(page, tile(page, 1), tile(page, 11));
	await expect(titlesIn(page, 'Done').nth(2)).toHaveText('One');
	await page.mouse.up();
	await expect.poll(async () => (await stored()).join()).toContain('Card 10 done,One done,Card 11 done');
	await button(page, 'Show earlier cards').click();
	await expect(titlesIn(page, 'Done')).toHaveCount(36);
});

test('a long active column shows its first cards, and the rest on request', async ({ page, keel }) => {
	const project = await addProject(keel, 'site');
	await addCards(keel, project, ...Array.from({ length: 95 }, (_, n) => `Card ${n + 1}`));
	await page.goto(`/projects/${project.id}`);
	await expect(titlesIn(page, 'Active').last()).toHaveText('Card 90');
	await button(page, 'Show more').click();
	await expect(titlesIn(page, 'Active')).toHaveCount(95);
});

test('changes that come while the board is being read share one more reading', async ({ page, keel }) => {
	const { project } = await openBoard(page, keel);
	const slow = held({});
	let readings = 0;
	await page.route(`/api/projects/${project.id}/cards?*`, async (route) => {
		readings++;
		await slow();
		await route.continue();
	});
	for (const name of ['blog', 'shop', 'wiki']) {
		await addProject(keel, name);
		await expect(tree(page)).toContainText(name);
	}
	expect(readings).toBe(1);
	await addCards(keel, project, 'Four');
	slow.release();
	await expect(titlesIn(page, 'Active')).toHaveText(['One', 'Two', 'Three', 'Four']);
});

// guarantee: card-numbers-are-forever
test('an open card follows changes, and an edit that meets another loses nothing', async ({ page, keel, tolerate }) => {
	tolerate(/404/);
	await openBoard(page, keel);
	await tile(page, 1).click();
	await keel.api('PATCH /api/cards/1', { revision: 1, title: 'First', spec: 'Be **bold**. <script>alert(1)</script>' });
	await expect(page.getByRole('heading', { name: 'First' })).toBeVisible();
	await expect(page.locator('.spec strong')).toHaveText('bold');
	await expect(page.locator('.spec')).toContainText('<script>alert(1)</script>');

	await button(page, 'Edit').click();
	await page.getByLabel('Spec').fill('Mine');
	await keel.api('PATCH /api/cards/1', { revision: 2, title: 'Their title', spec: 'Theirs' });
	await expect(page.getByRole('main').getByRole('alert')).toContainText('Theirs');
	await page.reload();
	await expect(page.getByLabel('Spec')).toHaveValue('Mine');
	await page.getByLabel('Title').press('Enter');
	await expect(page.getByRole('main').getByRole('alert')).toContainText('changed elsewhere');
	expect((await keel.api('GET /api/cards/1')).spec).toBe('Theirs');
	await button(page, 'Save mine instead').click();
	await expect(page.locator('.spec')).toHaveText('Mine');
	await expect(button(page, 'Edit')).toBeFocused();
	expect(await keel.api('GET /api/cards/1')).toMatchObject({ title: 'Their title', spec: 'Mine', revision: 4 });

	await keel.api('DELETE /api/cards/1');
	await expect(page.getByText('There is no such card')).toBeVisible();
});

test('a save that the page did not know was stale is refused, and shown as a conflict', async ({
	page,
	keel,
	tolerate,
}) => {
	tolerate(/409/);
	await openBoard(page, keel);
	await tile(page, 1).click();
	await button(page, 'Edit').click();
	await page.getByLabel('Title').fill('Mine');
	await page.route('/api/cards/1', async (route) => {
		if (route.request().method() === 'PATCH') await keel.api('PATCH /api/cards/1', { revision: 1, title: 'Theirs' });
		await route.continue();
	});
	await button(page, 'Save').click();
	await expect(page.getByRole('main').getByRole('alert')).toContainText('Theirs');
	await expect(page.getByLabel('Title')).toHaveValue('Mine');
	await button(page, 'Keep theirs').click();
	await expect(page.getByRole('heading', { name: 'Theirs' })).toBeVisible();
});

test('what is typed while a save is on its way is kept, even the old text', async ({ page, keel }) => {
	await openBoard(page, keel);
	await tile(page, 1).click();
	await button(page, 'Edit').click();
	await page.getByLabel('Title').fill('Mine');
	await page.route('/api/cards/1', async (route) => {
		if (route.request().method() === 'PATCH') await page.getByLabel('Title').fill('One');
		await route.continue();
	});
	await button(page, 'Save').click();
	await expect(page).toHaveTitle(/#1 Mine/);
	await expect(page.getByLabel('Title')).toHaveValue('One');
});

test('a card that enters a column low down lands under the pointer', async ({ page, keel }) => {
	const { project, stored } = await openBoard(page, keel);
	await addCards(keel, project, 'Four', 'Five');
	for (const number of [4, 5]) await keel.api(`POST /api/cards/${number}/move`, { status: 'done' });
	await expect(titlesIn(page, 'Done')).toHaveText(['Four', 'Five']);
	const [first, second] = [await middleOf(tile(page, 4)), await middleOf(tile(page, 5))];
	await carry(page, tile(page, 2), tile(page, 1));
	await expect(titlesIn(page, 'Active')).toHaveText(['Two', 'One', 'Three']);
	await page.mouse.move(second.x, second.y);
	await expect(titlesIn(page, 'Done')).toHaveText(['Four', 'Two', 'Five']);
	await page.mouse.move(first.x, first.y);
	await expect(titlesIn(page, 'Done')).toHaveText(['Two', 'Four', 'Five']);
	await page.mouse.up();
	await expect.poll(stored).toEqual(['One active', 'Three active', 'Two done', 'Four done', 'Five done']);
});

test('a card takes links and workers, refuses a bad link, and frees its workers when closed', async ({
	page,
	keel,
	tolerate,
}) => {
	tolerate(/422/);
	const { project } = await openBoard(page, keel);
	await hire(keel, project, { name: 'fixer' });
	await tile(page, 1).click();
	await button(page, 'Add a link').click();
	await page.getByLabel('Address').fill('javascript:alert(1)');
	await button(page, 'Add').click();
	await expect(page.getByRole('main').getByRole('alert')).toContainText('starts with http:// or https://');
	await page.getByLabel('Address').fill('https://example.com/pull/7?a=1&b=2');
	await button(page, 'Add').click();
	const link = page.getByRole('link', { name: 'example.com' });
	await expect(link).toHaveAttribute('href', 'https://example.com/pull/7?a=1&b=2');
	await button(page, 'Remove the link').click();
	await expect(link).toHaveCount(0);

	const slot = page.getByRole('group', { name: 'fixer' });
	const assign = async () => {
		await button(page, 'Assign a worker').click();
		await page.getByLabel('Role').fill('reviewer');
		await button(page, 'Assign').click();
		await expect(slot).toContainText('reviewer');
	};
	await assign();
	await button(slot, 'Free the slot').click();
	await expect(slot).toHaveCount(0);
	await assign();
	await button(page, 'Pin').click();
	await expect(button(page, 'Pin')).toHaveAttribute('aria-pressed', 'true');
	await page.getByRole('radio', { name: 'Done' }).check();
	await expect(page.getByText('A closed card takes no worker.')).toBeVisible();

	await button(page, 'Delete the card').click();
	await button(page, 'Delete for good').click();
	await expect(titlesIn(page, 'Active')).toHaveText(['Two', 'Three']);
	await expect(titlesIn(page, 'Done')).toHaveCount(0);
});

test('a card that moves between two pages of the board is shown once', async ({ page, keel }) => {
	const { project } = await openBoard(page, keel);
	const later = held({});
	let requests = 0;
	await page.route(`/api/projects/${project.id}/cards?*`, async (route) => {
		const url = new URL(route.request().url());
		url.searchParams.set('limit', '2');
		if (++requests === 2) await keel.api('POST /api/cards/1/move', { status: 'active' });
		else if (requests > 2) await later();
		await route.continue({ url: url.href });
	});
	await page.reload();
	await expect(titlesIn(page, 'Active')).toHaveText(['One', 'Two']);
	later.release();
	await expect(titlesIn(page, 'Active')).toHaveText(['Two', 'Three', 'One']);
});
