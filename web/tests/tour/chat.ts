import type { Page } from '@playwright/test';
import type { Keel } from '../keel';
import { call } from '../model';
import type { View } from '../tour';

const retry = `package fetch

import "time"

// backoff returns how long to wait before an attempt.
func backoff(attempt int) time.Duration {
	return time.Second * time.Duration(attempt)
}
`;

const answer = `The wait grew by one second at a time, so clients that failed together came back together. It now **doubles**, up to 30 seconds:

\`\`\`go
func backoff(attempt int) time.Duration {
	return min(time.Second<<attempt, 30*time.Second)
}
\`\`\`

| Attempt | Before | After |
|---|--:|--:|
| 1 | 1 s | 2 s |
| 5 | 5 s | 30 s |

That is $\\min(2^n, 30)$ seconds before attempt $n$.`;

const sessions = new WeakMap<Keel, Record<string, string>>();

export async function fill(keel: Keel) {
	keel.write('fetch/retry.go', retry);
	keel.model.on(
		'hammers the server',
		{
			reasoning: 'The schedule should be in the fetch package. I will read it first.',
			...call('grep', { pattern: 'backoff' }),
		},
		call('read', { path: 'fetch/retry.go' }),
		call('edit', {
			path: 'fetch/retry.go',
			old: 'time.Second * time.Duration(attempt)',
			new: 'min(time.Second<<attempt, 30*time.Second)',
		}),
		call('bash', { command: 'grep -c backoff fetch/*.go' }),
		{ text: answer },
	);
	const items = [
		{ text: 'Run the tests', state: 'done' },
		{ text: 'Write the release notes', state: 'done' },
		{ text: 'Push the tag', state: 'doing' },
		{ text: 'Check that the packages were built', state: 'todo' },
	];
	keel.model.on('Publish the release', call('checklist', { items }), {
		text: 'The notes are ready. Pushing needs your keys.',
		...call('bash', { command: 'git push origin v1.4.0', host: true }),
	});
	keel.model.on(
		'three days in Kyoto',
		call('ask_user', {
			question: 'What should the days be built around?',
			options: ['Temples and gardens', 'Food markets', 'Hikes outside the city'],
		}),
	);
	keel.model.on('quarterly report', { fail: 'quota' });
	const made: Record<string, string> = {};
	for (const [name, title, text] of [
		['failure', 'Quarterly report', 'Summarise the quarterly report in five points.'],
		['question', 'A trip to Kyoto', 'Plan three days in Kyoto in April.'],
		['approval', 'Release 1.4', 'Publish the release.'],
		['work', 'Fix the retry schedule', 'After an outage the client hammers the server. Find out why, and fix it.'],
	]) {
		await keel.ask((made[name] = await keel.session({ title })), text);
	}
	sessions.set(keel, made);
}

function of(name: string, session: string, then: (page: Page) => Promise<unknown>): View {
	const open = async (page: Page, keel: Keel) => {
		await page.goto(`/chat/${sessions.get(keel)?.[session]}`);
		await page.getByRole('button', { name: /^Model:/ }).waitFor();
		await then(page);
	};
	return { name, needsContent: true, open };
}

const typing = (text: string) => async (page: Page) => {
	await page.goto('/');
	await page.getByRole('textbox', { name: 'Message' }).fill(text);
	await (text ? page.getByRole('option').first() : page.getByRole('button', { name: /^Model:/ })).waitFor();
};

export const views: View[] = [
	{ name: 'chat-new', open: typing('') },
	{ name: 'chat-commands', open: typing('/') },
	of('chat', 'work', (page) => page.locator('.katex').first().waitFor()),
	of('chat-process', 'work', async (page) => {
		await page.getByRole('button', { name: /^Worked for/ }).click();
		await page.getByRole('button', { name: /^Run grep/ }).click();
		await page.locator('ins').waitFor();
	}),
	of('chat-approval', 'approval', (page) => page.getByRole('button', { name: 'Allow once' }).waitFor()),
	of('chat-question', 'question', (page) => page.getByRole('button', { name: 'Food markets' }).waitFor()),
	of('chat-failure', 'failure', (page) => page.getByRole('alert').waitFor()),
	of('chat-models', 'work', async (page) => {
		await page.getByRole('button', { name: /^Model:/ }).click();
		await page.getByRole('option', { name: 'fake/other' }).waitFor();
	}),
	of('chat-outline', 'work', async (page) => {
		await page.getByRole('button', { name: 'Outline' }).click();
		await page.getByRole('dialog').getByRole('listitem').waitFor();
	}),
];
