import type { Page } from '@playwright/test';
import { button, turn } from './chat';
import { expect, test, type Keel } from './keel';

const results = (page: Page) => page.getByRole('main').locator('section').getByRole('link');
const words = (page: Page) => page.getByRole('searchbox', { name: 'Words or a question' });

/** Stores a conversation in which the user and the agent speak in turns. */
async function past(
	keel: Keel,
	title: string,
	texts: string[],
	{ at = '2024-03-09T12:00:00Z', ...filing }: Record<string, string> = {},
) {
	const messages = texts.map((text, index) => ({ role: index % 2 ? 'assistant' : 'user', text, at }));
	return (await keel.api('POST /api/sessions/import', { title, messages, ...filing })).id as string;
}

test('a search marks what matches, as text, and its filters are in its address', async ({ page, keel }) => {
	await keel.api('POST /api/agents', { id: 'scout', name: 'Scout' });
	const project = await keel.api('POST /api/projects', { path: keel.env.HOME });
	await past(keel, 'Bread', ['🥖👩‍🍳 <img src=x> 我想在周末烤面包, and baking takes time']);
	await past(keel, 'Cakes', ['Any tips?', 'Bake it slowly.'], {
		agent: 'scout',
		project_id: project.id,
		at: '2025-06-01T12:00:00Z',
	});
	await page.goto('/search');
	await words(page).fill('面包');
	await expect(results(page)).toHaveText([/Bread.*You.*<img src=x> 我想/s]);
	await expect(page.locator('mark')).toHaveText(['面包']);
	await words(page).fill('baked');
	await expect(results(page).locator('mark')).toHaveCount(2);
	expect((await page.locator('mark').allTextContents()).sort()).toEqual(['Bake', 'baking']);

	const matches = results(page).filter({ has: page.locator('mark') });
	for (const [label, choice] of Object.entries({ 'Said by': 'Said by the agent', Agent: 'Scout', Project: 'user' })) {
		await page.getByLabel(label, { exact: true }).selectOption(choice);
		await expect(matches).toHaveText([/Cakes.*Scout/s]);
		await page.getByLabel(label, { exact: true }).selectOption('');
		await expect(matches).toHaveCount(2);
	}
	await page.getByLabel('Through this day').fill('2024-03-10');
	await expect(results(page)).toHaveText([/Bread/]);
	await page.getByLabel('From this day').fill('2024-03-11');
	await expect(page).toHaveURL('/search?q=baked&to=2024-03-10&from=2024-03-11');
	await page.reload();
	await page.getByRole('link', { name: 'Clear the filters' }).click();
	await expect(matches).toHaveCount(2);
});

test('a hit far back opens at its turn, from the sidebar, the palette and the page', async ({ page, keel }) => {
	const texts = Array.from({ length: 200 }, (_, index) => `Note ${index} about the garden`);
	const session = await past(
		keel,
		'A long chat',
		texts.with(41, 'The quince ripens in October').with(120, 'A medlar needs frost'),
	);
	const marked = page.locator('[aria-current=location]');
	await page.goto('/');
	const side = page.getByRole('searchbox', { name: 'Search chats' });
	await side.fill('quince');
	await page
		.getByRole('region', { name: 'Messages' })
		.getByRole('link', { name: /quince ripens/ })
		.click();
	await expect(page).toHaveURL(`/chat/${session}?turn=21`);
	await expect(marked.getByText('The quince ripens')).toBeInViewport();
	await expect(turn(page, 21)).toBeFocused();

	await page.keyboard.press('Control+k');
	await page.getByRole('combobox').fill('medlar');
	await expect(page.getByRole('option', { selected: true })).toHaveText(/A medlar needs frost\s*A long chat/);
	await page.keyboard.press('Enter');
	await expect(marked.getByText('A medlar needs frost')).toBeInViewport();

	await side.fill('garden');
	await side.press('Enter');
	await expect(results(page)).toHaveCount(20);
	await button(page, 'Show more').click();
	await expect(results(page)).toHaveCount(40);
	await keel.api(`PATCH /api/sessions/${session}`, { retention: 'not_searchable' });
	await expect(page.getByRole('main').getByText('No message matches')).toBeVisible();
});
