import type { Page } from '@playwright/test';

export const box = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
export const turn = (page: Page, number: number) => page.getByRole('article', { name: `Turn ${number}`, exact: true });
export const button = (within: Pick<Page, 'getByRole'>, name: string | RegExp) =>
	within.getByRole('button', { name, exact: true });
export const sessionOf = (page: Page) => new URL(page.url()).pathname.replace('/chat/', '');

/** What Chromium logs while the server is down. */
export const outage = /net::ERR_/;

export async function say(page: Page, text: string, key = 'Enter') {
	await box(page).fill(text);
	await box(page).press(key);
	await page.waitForFunction(() => document.querySelector<HTMLTextAreaElement>('.composer textarea')?.value === '');
}
