import type { View } from '../tour';

export const views: View[] = [
	{
		name: 'search',
		open: async (page) => {
			await page.goto('/search?q=lentil+salad');
			await page.getByRole('main').locator('mark, .empty').first().waitFor();
		},
	},
	{
		name: 'search-sidebar',
		needsContent: true,
		inSidebar: true,
		open: async (page) => {
			await page.goto('/search');
			await page.getByRole('searchbox', { name: 'Search chats' }).fill('lentil');
			await page.locator('mark').first().waitFor();
		},
	},
];
