import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { button } from './chat';
import { expect, test } from './keel';
import { call } from './model';
import { blocked, platform } from './platform';

const group = (page: Page, name: string) => page.getByRole('group', { name, exact: true });

/** Chooses a platform for a new account, which is then saved with the fake's address in place of the real one. */
async function begin(page: Page, title: string, { type = '', base_url, extra_url }: Record<string, string>) {
	await page.route('**/api/config', (route) => {
		const patch = route.request().postDataJSON();
		if (!patch?.channels?.[type]?.type) return route.continue();
		Object.assign(patch.channels[type], { base_url, extra_url });
		return route.continue({ postData: patch });
	});
	await page.goto('/settings/channels');
	await button(page, 'Add an account').click();
	await button(page, title).click();
}

test('an account is added, paired, switched off and removed', async ({ page, keel }) => {
	const fake = await platform(keel, 'telegram');
	const [owner, guest, stranger] = fake.people;
	await begin(page, 'Telegram', fake.settings);
	await expect(page.getByRole('dialog')).toContainText('BotFather');
	await expect(page.getByRole('dialog').locator('input')).toHaveCount(2);
	await page.getByLabel('Bot token').fill(fake.settings.token ?? '');
	for (const person of fake.people) await fake.say(person, 'Hello');
	await fake.say(guest, 'Hello', { InGroup: true, Mention: true });
	await page.keyboard.press('Enter');
	await expect(group(page, 'Status')).toContainText(/Online.*Last heard/s);
	expect(keel.read('../config.toml')).not.toContain(fake.settings.token);

	const requestOf = async (person: string) => {
		await expect.poll(() => fake.read(person)).toContain('pairing code');
		return group(page, /code is (\w+)/.exec(await fake.read(person))?.[1] ?? '');
	};
	await button(await requestOf(owner), 'Accept as owner').click();
	await button(page, 'Yes, that is me').click();
	await button(await requestOf(guest), 'Accept as guest').click();
	await button(await requestOf(stranger), 'Turn away').click();
	await button(page, 'Let its members talk').click();
	await expect(page.getByText('Asking to be let in')).toHaveCount(0);
	const { channels } = (await keel.api('GET /api/config')).config;
	expect(channels.telegram).toMatchObject({ owner, allow: [guest], groups: [expect.any(String)] });

	await fake.say(guest, 'What is new?');
	await expect(page.getByRole('img', { name: 'With guests on telegram' })).toBeAttached();
	await page.getByRole('switch', { name: 'Use telegram' }).click();
	await expect(group(page, 'Status')).toContainText('Switched off');
	await button(page, 'Remove').click();
	await button(page.getByRole('dialog'), 'Remove').click();
	await expect(page.getByText('No accounts yet')).toBeVisible();
	expect(await fake.call('Refusals')).toBeNull();
});

// guarantee: not-sent-is-not-done
test('what was not delivered shows in its chat, and is retried or discarded', async ({ page, keel, model }) => {
	const fake = await platform(keel, 'telegram');
	const [owner] = fake.people;
	keel.write('plan.txt', 'Leave at nine.');
	model.on('the plan', call('present', { path: 'plan.txt' }), { text: 'Here it is.' });
	await keel.api('PATCH /api/config', { channels: { phone: { ...fake.settings, owner } } });
	await fake.call('Fail', 1, blocked);
	await fake.say(owner, 'Send the plan');

	await page.goto('/');
	await page.getByRole('img', { name: 'On phone' }).click();
	await expect(page.getByRole('main').getByRole('img', { name: 'On phone' })).toBeVisible();
	const saved = page.waitForEvent('download');
	await page.getByRole('link', { name: 'Download plan.txt' }).click();
	expect((await saved).suggestedFilename()).toBe('plan.txt');
	expect(readFileSync(await (await saved).path(), 'utf8')).toBe('Leave at nine.');
	await expect(page.getByText('Not delivered on phone: 1.')).toContainText('blocked');

	await page.getByRole('link', { name: 'Show them' }).click();
	await button(group(page, 'plan.txt'), 'Retry').click();
	await expect.poll(async () => (await fake.seen(owner)).map(({ File }) => File?.Name)).toContain('plan.txt');

	await fake.call('Fail', 1, blocked);
	await fake.say(owner, 'Thanks');
	await expect(group(page, 'Heard: Thanks')).toContainText('Not delivered');
	await button(group(page, 'Heard: Thanks'), 'Discard').click();
	await expect(page.getByText('Undelivered messages')).toHaveCount(0);
});

// guarantee: login-is-visible
test('a login shows its QR code, and asks for the digits', async ({ page, keel }) => {
	const fake = await platform(keel, 'wechat');
	await begin(page, 'WeChat', fake.settings);
	await button(page, 'Show the QR code').click();
	await expect(page.getByRole('img', { name: 'QR code' })).not.toHaveJSProperty('naturalWidth', 0);
	await fake.call('Scan', { Person: fake.people[0], Digits: '4821' });
	const digits = page.getByLabel('The digits that your phone shows');
	await digits.fill('1111');
	await digits.press('Enter');
	await expect(page.getByText('Those were not the digits.')).toBeVisible();
	await digits.fill('4821');
	await fake.call('Confirm');
	await digits.press('Enter');
	await expect(page.getByRole('dialog')).toHaveCount(0);
	await expect(page.getByLabel('Owner', { exact: true })).toHaveValue(fake.people[0]);
	await expect(group(page, 'Status')).toContainText('Online');
	await fake.call('Rotate', true);
	await expect(group(page, 'Status')).toContainText('Needs sign-in');
});
