import type { View } from '../tour';

export const views: View[] = [
	{
		name: 'sign-in',
		open: async (page) => {
			await page.goto('/sign-in#code');
			await page.getByRole('button', { name: 'Sign in' }).waitFor();
		},
	},
];
