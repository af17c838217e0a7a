import type { Page } from '@playwright/test';
import { accessible, expect, test } from './keel';

async function find(page: Page, words: string) {
	await page.keyboard.press('Control+k');
	await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
	await page.keyboard.type(words);
}

async function run(page: Page, words: string, option: string | RegExp) {
	await find(page, words);
	await expect(page.getByRole('option', { selected: true })).toHaveText(option);
	await page.keyboard.press('Enter');
}

test('the palette reaches chats, pages, agents, the theme and the language', async ({ page, keel }) => {
	await keel.api('POST /api/agents', { id: 'scout', name: 'Scout' });
	const archived = await keel.session({ title: 'Lisbon in May', archived: true });
	await page.goto('/');
	await page.getByRole('link', { name: 'New chat with Scout' }).waitFor();

	await run(page, 'may lis', /Lisbon in May\s+Archived/);
	await expect(page).toHaveURL(`/chat/${archived}`);
	await run(page, 'scout', 'New chat with Scout');
	await expect(page).toHaveURL('/?agent=scout');
	await run(page, 'settings logs', 'Logs');
	await expect(page).toHaveURL('/settings/logs');
	await run(page, 'dark', 'Appearance: Dark');
	await expect(page.locator('html')).toHaveAttribute('data-scheme', 'dark');
	await run(page, 'search chats', /Search chats/);
	await expect(page.getByRole('searchbox', { name: 'Search chats' })).toBeFocused();
	await run(page, '中文', 'Language: 简体中文');
	await expect(page.getByRole('searchbox', { name: '搜索对话' })).toBeVisible();
});

test('the palette and the shortcuts work by keyboard, and leave typing alone', async ({ page, keel }) => {
	const older = await keel.session({ title: '购物 one' });
	await keel.session({ title: '购物 two' });
	await page.goto('/');
	const search = page.getByRole('searchbox', { name: 'Search chats' });
	await search.pressSequentially('z?');
	await expect(search).toHaveValue('z?');

	await find(page, 'no such thing');
	await expect(page.getByText('Nothing matches')).toBeVisible();
	await page.keyboard.press('Enter');
	await page.keyboard.press('Escape');
	await expect(search).toBeFocused();

	await find(page, '');
	const cdp = await page.context().newCDPSession(page);
	await cdp.send('Input.imeSetComposition', { text: 'new', selectionStart: 3, selectionEnd: 3 });
	await expect(page.getByRole('option', { selected: true })).toHaveText(/New chat/);
	await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
	await page.keyboard.insertText('购物');
	await expect(page.getByRole('dialog').getByRole('option')).toHaveText(['购物 two', '购物 one']);
	await accessible(page);
	await page.keyboard.press('ArrowUp');
	await page.keyboard.press('Enter');
	await expect(page).toHaveURL(`/chat/${older}`);

	await page.keyboard.press('Control+Shift+O');
	await expect(page).toHaveURL('/');
	await page.getByRole('link', { name: 'Settings' }).press('?');
	await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText(/Close the sidebar\s*Ctrl\s*B/);
	await page.keyboard.press('Escape');
	await expect(page.getByRole('link', { name: 'Settings' })).toBeFocused();
	await page.keyboard.press('Control+b');
	await expect(search).toBeHidden();
});

test('the palette runs what the open chat offers', async ({ page, keel }) => {
	await page.goto(`/chat/${await keel.session({ title: 'Before' })}`);
	await expect(page).toHaveTitle('Before · Keel');
	await run(page, 'rename', 'Rename');
	await expect(page.getByRole('dialog').getByRole('textbox', { name: 'Title' })).toBeFocused();
	await page.keyboard.type('After');
	await page.keyboard.press('Enter');
	await expect(page).toHaveTitle('After · Keel');
	await expect(page.getByRole('dialog')).toHaveCount(0);

	await page.getByRole('searchbox', { name: 'Search chats' }).press('Shift+Escape');
	await expect(page.getByRole('main').getByLabel('Message', { exact: true })).toBeFocused();
});
