import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { box, button, turn } from './chat';
import { accessible, expect, test } from './keel';

test('a project’s name, shortcuts and rules are managed on its page, and a new chat uses them', async ({
	page,
	keel,
	model,
	tolerate,
}) => {
	tolerate(/422|404/);
	const path = join(keel.env.HOME, 'shop');
	mkdirSync(path);
	keel.write(join(path, '.keel/skills/deploy/SKILL.md'), '---\ndescription: Ship the shop.\n---\nRun make ship.');
	const { id } = await keel.api('POST /api/projects', { path });
	const details = `/projects/${id}/details`;
	const dialog = page.getByRole('dialog');
	await page.goto(details);
	await page.getByLabel('Name', { exact: true }).fill('The shop');
	await page.keyboard.press('Enter');
	await expect(page.getByRole('heading', { name: 'The shop' })).toBeVisible();
	await expect(page.getByRole('group', { name: 'deploy' })).toContainText('Ship the shop.');

	await button(page, 'Add a shortcut').click();
	await dialog.getByLabel('Name').fill('stop');
	await dialog.getByLabel('Prompt').fill('Review {{file}} with care.');
	await button(dialog, 'Save').click();
	await expect(dialog.getByRole('alert')).toContainText('own commands');
	await dialog.getByLabel('Name').fill('review');
	await button(dialog, 'Save').click();
	await expect(button(page, '/review FILE')).toBeVisible();

	await button(page, 'Add a rule').click();
	await dialog.getByLabel('Rule', { exact: true }).fill('run:git push');
	await dialog.getByText('Never allow').click();
	await button(dialog, 'Add').click();
	await expect(page.getByRole('group', { name: 'run:git push' })).toContainText('Never allow');
	await accessible(page);

	await page.goto('/');
	await page
		.getByRole('main')
		.getByRole('button', { name: /Workspace/ })
		.click();
	await page.getByRole('menu').getByText('shop').first().click();
	await box(page).pressSequentially('/revi');
	await expect(page.getByRole('option', { name: '/review FILE' })).toBeVisible();
	await box(page).press('Tab');
	await box(page).pressSequentially('cart.go');
	await box(page).press('Enter');
	await expect(turn(page, 1)).toContainText('Heard: /review cart.go');
	expect(model.requests[0]?.user).toContain('Review cart.go with care.');

	renameSync(path, `${path}.away`);
	await page.goto(details);
	await expect(page.getByText('shop does not exist').first()).toBeVisible();
	await expect(page.getByRole('main').getByRole('link', { name: '/review cart.go' })).toBeVisible();
	await button(page, 'Forget').click();
	await button(page.getByRole('alertdialog').or(dialog), 'Forget').click();
	await expect.poll(() => keel.api('GET /api/projects')).toMatchObject({ items: [] });
});
