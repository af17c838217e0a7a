import type { Page } from '@playwright/test';
import type { Keel } from './keel';

export const row = (page: Page, text: string) => page.getByRole('group', { name: text, exact: true });
export const tab = (page: Page, name: string) =>
	page.getByRole('main').getByRole('link', { name: new RegExp(`^${name}`) });
export const pick = (page: Page, name: string) => page.locator('[role^=menuitem]', { hasText: name }).click();

export const remember = (keel: Keel, text: string, more = {}) => keel.api('POST /api/memories', { text, ...more });

/** Has reflection propose memories from a message, each of which quotes it. */
export function proposing(keel: Keel, quote: string, ...memories: object[]) {
	keel.model.on(`"${quote}"`, { text: JSON.stringify({ memories: memories.map((memory) => ({ quote, ...memory })) }) });
}
