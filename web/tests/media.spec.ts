import type { Page } from '@playwright/test';
import { box, button, say, turn } from './chat';
import { accessible, expect, test, type Keel } from './keel';
import { call } from './model';

const heard = 'What is on my list today?';
const route = (keel: Keel, routes: object) => keel.api('PATCH /api/config', { routes });

async function dictate(page: Page) {
	await button(page, 'Dictate').click();
	await expect(button(page, 'Finish dictating')).not.toHaveText('0:00');
	await button(page, 'Finish dictating').click();
}

test('engines are added, ordered and tested', async ({ page, keel }) => {
	await keel.api('PATCH /api/config', { providers: { claude: { base_url: keel.model.url, api: 'anthropic' } } });
	await route(keel, { speech: ['claude/m'] });
	await page.goto('/settings/media');
	await page.getByLabel('Text to speech').selectOption('fake/m');
	await button(page, 'Move fake/m up').click();
	await expect(button(page, 'Move fake/m up')).toBeDisabled();
	expect((await keel.api('GET /api/config')).config.routes.speech).toEqual(['fake/m', 'claude/m']);
	await button(page, 'Test fake/m').click();
	await expect(page.getByText('fake/m answered in')).toBeVisible();
	await button(page, 'Test claude/m').click();
	await expect(page.getByText('speaks Anthropic')).toBeVisible();
	await accessible(page);
});

test('dictation fills the draft, and a recording that fails is kept', async ({ page, context, keel, tolerate }) => {
	tolerate(/503/);
	await context.grantPermissions(['microphone']);
	await page.goto('/');
	await box(page).fill('Note:');
	await expect(button(page, 'Dictate')).toHaveCount(0);
	await route(keel, { transcription: ['fake/m'] });
	await dictate(page);
	await expect(box(page)).toHaveValue(`Note: ${heard}`);

	await keel.api('PATCH /api/config', { providers: { claude: { base_url: keel.model.url, api: 'anthropic' } } });
	await route(keel, { transcription: ['claude/m'] });
	await dictate(page);
	await expect(page.getByText('was not transcribed, and is kept')).toBeVisible();
	await expect(button(page, /Remove recording-/)).toBeVisible();
	await accessible(page);
	await route(keel, { transcription: ['fake/m'] });
	await button(page, 'Transcribe again').click();
	await expect(box(page)).toHaveValue(`Note: ${heard} ${heard}`);
	await expect(button(page, /Remove recording-/)).toHaveCount(0);
});

test('a picture is shown, speech can be played, and an answer is read aloud', async ({ page, keel, model }) => {
	await route(keel, { image: ['fake/m'], speech: ['fake/m'] });
	model.on(
		'Draw',
		call('generate_image', { prompt: 'a sky', path: 'sky.png' }),
		call('speak', { text: 'A sky.', path: 'sky.mp3' }),
		{ text: `**Here** is [the sky](https://example.com).\n\n\`\`\`\ncode\n\`\`\`\n\n${'It is blue. '.repeat(60)}` },
	);
	await page.goto('/');
	await say(page, 'Draw the sky');
	await expect(turn(page, 1).getByRole('img', { name: 'sky.png' })).toHaveJSProperty('naturalWidth', 240);
	await expect
		.poll(() => page.locator('audio').evaluate((audio: HTMLAudioElement) => audio.duration))
		.toBeGreaterThan(0);

	const spoken: string[] = [];
	page.on('request', (sent) => sent.url().endsWith('/media/speech') && spoken.push(sent.postDataJSON().text));
	await button(page, 'Read aloud').click();
	await expect.poll(() => spoken.length).toBe(2);
	await expect(button(page, 'Read aloud')).toBeVisible();
	expect(spoken[0]).toMatch(/^Here is the sky\.\s+It is blue\./);
	await expect(page.getByText('cannot play')).toHaveCount(0);
	await accessible(page);
});
