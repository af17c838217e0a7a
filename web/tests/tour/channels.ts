import type { Page } from '@playwright/test';
import { expect, type Keel } from '../keel';
import { call } from '../model';
import { blocked, platform } from '../platform';
import type { View } from '../tour';

export async function fill(keel: Keel) {
	const [telegram, wechat] = await Promise.all([platform(keel, 'telegram'), platform(keel, 'wechat')]);
	const [owner, stranger] = telegram.people;
	const { type, base_url } = wechat.settings;
	keel.write('packing.md', '- Passport\n- Charger');
	keel.model.on('packing list', call('present', { path: 'packing.md' }), { text: 'Here is the list for Friday.' });
	await keel.api('PATCH /api/config', {
		channels: { telegram: { ...telegram.settings, owner }, wechat: { type, base_url } },
	});
	await telegram.call('Fail', 1, blocked);
	await telegram.say(owner, 'Send me the packing list');
	const count = async (route: string) => (await keel.api(route)).items.length;
	await expect.poll(async () => (await keel.api('GET /api/channels/telegram')).undelivered).toBe(1);
	await telegram.say(stranger, 'Hello');
	await telegram.say(stranger, 'Hello', { InGroup: true, Mention: true });
	await expect.poll(() => count('GET /api/pairings')).toBe(2);
}

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

export const views: View[] = [
	{
		name: 'settings-channels',
		async open(page) {
			await page.goto('/settings/channels');
			await page.getByText(/No accounts yet|Undelivered messages/).waitFor();
		},
	},
	{
		name: 'settings-new-account',
		async open(page) {
			await page.goto('/settings/channels');
			await press(page, 'Add an account');
			await press(page, 'Slack');
			await page.getByText('socket_mode_enabled').waitFor();
		},
	},
	{
		name: 'settings-account',
		needsContent: true,
		async open(page) {
			await page.goto('/settings/channels/telegram');
			await page.getByText('Undelivered messages').waitFor();
		},
	},
	{
		name: 'settings-account-login',
		needsContent: true,
		async open(page) {
			await page.goto('/settings/channels/wechat#login');
			await page.getByRole('img', { name: 'QR code' }).waitFor();
		},
	},
	{
		name: 'chat-of-a-channel',
		needsContent: true,
		async open(page, keel) {
			await page.goto(`/chat/${(await keel.api('GET /api/deliveries')).items[0].session_id}`);
			await page.getByText('Not delivered on telegram').waitFor();
		},
	},
];
