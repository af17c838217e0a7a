import type { Page } from '@playwright/test';
import { box } from './chat';
import { accessible, expect, test, type Keel } from './keel';
import { call, held } from './model';

const side = (page: Page) => page.getByRole('navigation', { name: 'Chats' });
const row = (page: Page, name: string) => side(page).getByRole('listitem').getByRole('link', { name });
const titles = (page: Page) => side(page).locator('li .title');
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function choose(page: Page, title: string, item: string) {
	await row(page, title).hover();
	await button(page, `Actions for ${title}`).click();
	await page.getByRole('menuitem', { name: item, exact: true }).click();
}

/** Makes sessions that are listed in this order. */
async function sessions(keel: Keel, ...names: string[]) {
	const ids: string[] = [];
	for (const title of names.toReversed()) ids.unshift(await keel.session({ title }));
	return ids;
}

test('the list follows runs and changes that are made elsewhere', async ({ page, keel, model }) => {
	await page.goto('/');
	await expect(side(page).getByText('No chats yet')).toBeVisible();
	const asking = held(call('ask_user', { question: 'Which day?' }));
	model.on('trip', asking);
	const id = await keel.session();
	const asked = keel.ask(id, '<b>Plan</b> the trip');
	await expect(row(page, '<b>Plan</b> the trip').getByRole('img', { name: 'Running' })).toBeVisible();
	asking.release();
	await asked;
	await expect(row(page, 'the trip')).toContainText('Needs you');
	await accessible(page);

	await keel.api(`PATCH /api/sessions/${id}`, { pinned: true });
	await keel.session({ title: 'Other' });
	await expect(side(page).getByRole('heading')).toHaveText(['Pinned', 'Today']);
	for (const group of ['Yesterday', 'Earlier']) {
		await page.clock.setFixedTime((await page.evaluate(() => Date.now())) + 24 * 3600_000);
		await page.reload();
		await expect(side(page).getByRole('heading')).toHaveText(['Pinned', group]);
	}
});

test('chats are searched, filtered by agent, and listed without end', async ({ page, keel }) => {
	await keel.api('POST /api/agents', { id: 'scout', name: 'Scout' });
	await keel.session({ title: '周末的购物清单', agent: 'scout' });
	await keel.session({ title: '100% archived', archived: true });
	await Promise.all(Array.from({ length: 70 }, (_, n) => keel.session({ title: `Note ${n}` })));
	await page.goto('/');
	await expect(titles(page)).toHaveCount(50);
	await titles(page).last().scrollIntoViewIfNeeded();
	await expect(titles(page)).toHaveCount(71);

	await button(page, 'Filter by agent').click();
	await page.getByRole('menuitemradio', { name: 'Scout' }).click();
	await expect(titles(page)).toHaveText(['周末的购物清单']);
	await button(page, 'Show all agents').click();
	await side(page).getByRole('searchbox').fill('购物');
	await expect(titles(page)).toHaveText(['周末的购物清单']);
	await side(page).getByRole('searchbox').fill('%');
	await button(page, 'Search the archive').click();
	await expect(titles(page)).toHaveText(['100% archived']);
	await button(page, 'Back to chats').click();
	await page.getByRole('link', { name: 'New chat with Scout' }).click();
	await expect(page).toHaveURL('/?agent=scout');
	for (const id of ['a', 'b', 'c', 'd']) await keel.api('POST /api/agents', { id });
	await button(page, 'More agents').click();
	await page.getByRole('menuitem', { name: 'd', exact: true }).click();
	await expect(page).toHaveURL('/?agent=d');
});

test('chats go to the archive and the trash, and come back', async ({ page, keel }) => {
	const [open, , , last] = await sessions(keel, 'A', 'B', 'C', 'D', 'E');
	const stored = () => page.evaluate(() => JSON.stringify(localStorage));
	await page.goto(`/chat/${last}`);
	await box(page).fill('Unsent');
	expect(await stored()).toContain('Unsent');
	await page.goto(`/chat/${open}`);
	await choose(page, 'A', 'Move to trash');
	await expect(page).toHaveURL('/');
	await button(page, 'Undo').click();
	await expect(page).toHaveURL(`/chat/${open}`);

	await choose(page, 'B', 'Select several');
	await page.getByRole('checkbox', { name: 'D', exact: true }).click({ modifiers: ['Shift'] });
	await expect(page.getByText('3 selected')).toBeVisible();
	await accessible(page);
	await button(page, 'Archive').click();
	await expect(titles(page)).toHaveText(['A', 'E']);

	await button(page, 'Archived chats').click();
	await choose(page, 'B', 'Select several');
	await page.getByRole('checkbox', { name: 'Select all' }).check();
	await button(page, 'Move to trash').click();
	await expect(page.getByText('Nothing is archived')).toBeVisible();

	await button(page, 'Trash').click();
	await expect(row(page, 'B')).toContainText('30 days left');
	await choose(page, 'B', 'Restore');
	await expect(titles(page)).toHaveCount(2);
	await choose(page, 'C', 'Delete for good');
	await button(page, 'Delete for good').click();
	await expect(titles(page)).toHaveText(['D']);
	await button(page, 'Empty the trash').click();
	await page.getByRole('dialog').getByRole('button', { name: 'Empty the trash' }).click();
	await expect(page.getByText('The trash is empty')).toBeVisible();
	await expect.poll(stored).not.toContain('Unsent');
	await button(page, 'Archived chats').click();
	await expect(titles(page)).toHaveText(['B']);
});

test('the sidebar, its menus and its dialogs work by keyboard', async ({ page, keel }) => {
	await sessions(keel, 'One', 'Two', 'Three');
	const press = async (...keys: string[]) => {
		for (const key of keys) await page.keyboard.press(key);
	};
	await page.goto('/');
	await expect(titles(page)).toHaveCount(3);
	await press('Control+Shift+F');
	await expect(side(page).getByRole('searchbox')).toBeFocused();
	await press('Tab', 'ArrowDown');
	await expect(row(page, 'Two')).toBeFocused();

	await test.step('a row leaves the keys of its button and its input alone', async () => {
		await press('Tab', 'Delete', 'e', 'Enter');
		await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused();
		await accessible(page);
		await press('Escape');
		await expect(button(page, 'Actions for Two')).toBeFocused();
		await press('Space');
		await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused();
		await press('Enter');
		const title = page.getByRole('textbox', { name: 'Title' });
		await expect(title).toBeFocused();
		await page.keyboard.type('pex? ');
		const cdp = await page.context().newCDPSession(page);
		await cdp.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 });
		await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
		await page.keyboard.insertText('你');
		await press('Enter');
		await expect(titles(page)).toHaveText(['One', 'pex? 你', 'Three']);
		await expect(row(page, 'pex')).toBeFocused();
		await press('F2');
		await title.fill('never mind');
		await press('Escape');
		await expect(row(page, 'pex')).toBeFocused();
	});

	await test.step('the focus stays in the list as rows move and go', async () => {
		await press('p');
		await expect(titles(page)).toHaveText(['pex? 你', 'One', 'Three']);
		await expect(row(page, 'pex')).toBeFocused();
		await press('e');
		await expect(row(page, 'One')).toBeFocused();
		await expect(button(page, 'Undo')).toBeVisible();
		await press('z');
		await expect(titles(page)).toHaveCount(3);
		await press('x', 'End', 'Space', 'Tab', 'Tab', 'Tab');
		await expect(button(page, 'Move to trash')).toBeFocused();
		await press('Enter');
		await expect(titles(page)).toHaveText(['pex? 你']);
		await expect(row(page, 'pex')).toBeFocused();
	});

	await test.step('a dialog takes the focus, and gives it back', async () => {
		await button(page, 'Trash').press('Enter');
		await row(page, 'One').press('Delete');
		await expect(button(page, 'Cancel')).toBeFocused();
		await press('Escape');
		await expect(row(page, 'One')).toBeFocused();
		await press('Delete');
		await expect(button(page, 'Cancel')).toBeFocused();
		await press('Tab', 'Enter');
		await expect(row(page, 'Three')).toBeFocused();
		await button(page, 'Close the sidebar').press('Enter');
		await expect(button(page, 'Open the sidebar')).toBeFocused();
	});
});

test('a rename that fails keeps what was typed', async ({ page, keel, tolerate }) => {
	tolerate(/422/);
	await sessions(keel, 'One');
	await page.goto('/');
	await row(page, 'One').press('F2');
	const title = page.getByRole('textbox', { name: 'Title' });
	await title.fill('a\tb');
	await title.press('Enter');
	await expect(page.getByRole('status').filter({ hasText: 'A title is one line' })).toHaveCount(1);
	await expect(title).toHaveValue('a\tb');
});

test.describe('on a phone', () => {
	test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

	test('the drawer needs no hover, and closes on a choice', async ({ page, keel }) => {
		const [id] = await sessions(keel, 'One');
		await page.goto('/');
		await button(page, 'Open the sidebar').tap();
		await expect(button(page, 'Actions for One').locator('..')).toHaveCSS('opacity', '1');
		await button(page, 'Actions for One').tap();
		await page.getByRole('menuitem', { name: 'Pin' }).tap();
		await expect(side(page).getByRole('heading')).toHaveText(['Pinned']);
		await accessible(page);
		await row(page, 'One').tap();
		await expect(page).toHaveURL(`/chat/${id}`);
		await expect(side(page)).toBeHidden();
	});
});
