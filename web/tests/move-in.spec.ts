import { join } from 'node:path';
import { accessible, expect, test } from './keel';

test('a data directory is found, previewed, imported, and not imported again', async ({ page, keel, tolerate }) => {
	tolerate(/422|400/);
	const write = (name: string, text: string) => keel.write(join(keel.env.HOME, '.picoclaw', name), text);
	const telegram = { enabled: true, allow_from: ['7000000001'], settings: { token: '1:a-token-of-a-bot' } };
	write('config.json', JSON.stringify({ model_list: [], channel_list: { telegram, irc: { enabled: true } } }));
	write('workspace/SOUL.md', 'Speak like a ferryman.');
	write('workspace/memory/MEMORY.md', '- Lives by the river.\n- 不吃香菜');
	const memories = async () => (await keel.api('GET /api/memories')).items.length;
	const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

	await page.goto('/settings/move-in');
	await expect(page.getByRole('radio', { name: 'PicoClaw' })).toBeChecked();
	const folder = page.getByLabel('Data folder');
	await expect(folder).toHaveValue(join(keel.env.HOME, '.picoclaw'));
	await folder.fill(keel.root);
	await press('Preview');
	await expect(page.getByRole('alert')).toContainText('It holds no config.json.');

	await folder.fill('~/.picoclaw');
	await folder.press('Enter');
	await expect(page.getByRole('heading', { name: 'To import: 4' })).toBeVisible();
	await expect(page.getByRole('group', { name: 'irc' })).toContainText('Keel has no channel for irc.');
	expect(await memories()).toBe(0);
	await accessible(page);

	await press('Import');
	await expect(page.getByRole('heading', { name: 'Imported: 4' })).toBeVisible();
	expect(await memories()).toBe(2);
	await press('Preview');
	await expect(page.getByText('There is nothing new to import.')).toBeVisible();
});
