import { readFileSync } from 'node:fs';
import { box, button, outage, say, sessionOf, turn } from './chat';
import { accessible, expect, test } from './keel';
import { call, held } from './model';

test('a chat uses tools, shows live output and diffs, and is undone and exported', async ({ page, keel, model }) => {
	keel.write('notes.txt', 'one\ntwo\n');
	model.on(
		'Tidy',
		{ reasoning: 'Look first.', text: 'Reading it.', ...call('read', { path: 'notes.txt' }) },
		call('edit', { path: 'notes.txt', old: 'two', new: 'three' }),
		call('bash', { command: 'echo half$((1+1))way; until [ -e go-on ]; do sleep 0.05; done' }),
		{ text: 'It is **tidy** now.' },
	);
	await page.goto('/');
	await say(page, 'Tidy my <b>notes</b>');
	const first = turn(page, 1);
	await expect(first).toContainText('Tidy my <b>notes</b>');
	await expect(first).toContainText('half2way');
	await expect(first.locator('ins')).toHaveText('three');
	await expect(first).toContainText(/Replaced .* in notes.txt/);
	await page.reload();
	await expect(first).toContainText('half2way');
	await accessible(page);

	keel.write('go-on', '');
	await expect(first.locator('.answer')).toHaveText('It is tidy now.');
	await expect(button(first, /^Worked for .* 3 steps/)).toHaveAttribute('aria-expanded', 'false');
	await expect(first).not.toContainText('Reading it.');
	await expect(button(first, /^fake\/m · .* tokens$/)).toBeVisible();

	await button(first, 'Undo').click();
	await button(page, 'Undo the changes').click();
	await expect(first).toContainText('Undone');
	expect(keel.read('notes.txt')).toBe('one\ntwo\n');

	await button(page, 'Chat actions').click();
	const [download] = await Promise.all([
		page.waitForEvent('download'),
		page.getByRole('menuitem', { name: 'Export' }).click(),
	]);
	expect(readFileSync(await download.path(), 'utf8')).toMatch(/Tidy my.*`edit` `notes.txt`.*It is \*\*tidy\*\* now\./s);
});

test('an approval waits across a restart, and runs once', async ({ page, keel, model, tolerate }) => {
	tolerate(outage);
	model.on('Deploy', call('bash', { command: 'echo ran >> log', host: true }), { text: 'Deployed.' });
	await page.goto('/');
	await say(page, 'Deploy it');
	const card = page.getByRole('region', { name: 'Approval' });
	await expect(card).toContainText('outside the sandbox');
	await expect(card).toContainText('echo ran >> log');

	await keel.kill();
	await expect(page.getByRole('alert')).toContainText('Disconnected');
	await keel.start();
	await expect(page.getByRole('alert')).toHaveCount(0);
	await button(card, 'Allow once').click();
	await expect(turn(page, 1)).toContainText('Deployed.');
	await expect(card).toHaveCount(0);
	expect(keel.read('log')).toBe('ran\n');
});

test('a bare yes under an approval is neither queued nor taken for consent', async ({ page, model, tolerate }) => {
	tolerate(/409/);
	model.on('Deploy', call('bash', { command: 'true', host: true }), { text: 'Deployed.' });
	model.on('好', { text: 'Noted.' });
	await page.goto('/');
	await say(page, 'Deploy it');
	const box = page.getByPlaceholder('Answer the card first');
	await box.fill('好');
	await box.press('Enter');
	await expect(page.locator('.composer')).toContainText('Allow or deny it with the buttons');
	await expect(box).toHaveValue('好');
	await expect(turn(page, 2)).toHaveCount(0);

	await button(page.getByRole('region', { name: 'Approval' }), 'Allow once').click();
	await expect(turn(page, 1)).toContainText('Deployed.');
	await expect(page.locator('.composer')).not.toContainText('Allow or deny it');
	await say(page, '好');
	await expect(turn(page, 2)).toContainText('Noted.');
});

test('a denial and the answers to questions reach the model', async ({ page, model }) => {
	model.on(
		'Plan',
		call('bash', { command: 'true', host: true }),
		call('ask_user', { question: 'Which day?', options: ['Monday', 'Friday'] }),
		call('ask_user', { question: 'Which meals?', options: ['Lunch', 'Tea', 'Dinner'], multiple: true }),
		call('ask_user', { question: 'Where?' }),
		{ text: 'Planned.' },
	);
	await page.goto('/');
	await say(page, 'Plan it');
	await page.getByLabel('What to do instead').fill('Stay inside');
	await page.keyboard.press('Enter');
	await button(page, 'Friday').click();
	for (const meal of ['Lunch', 'Dinner']) await page.getByRole('checkbox', { name: meal }).check();
	await button(page, 'Answer').click();
	await expect(page.getByRole('region', { name: 'Question' })).toContainText('Where?');
	await say(page, 'By the sea');
	await expect(turn(page, 1)).toContainText('Planned.');
	const { messages } = JSON.parse(model.requests.at(-1).body);
	const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
	expect(results).toEqual(
		[/Stay inside/, /Friday/, /Lunch.*Dinner/s, /By the sea/].map((each) => expect.stringMatching(each)),
	);
});

test('a run is steered, queued behind and stopped', async ({ page, model }) => {
	const slow = held(call('glob', { pattern: '*' }));
	model.on('Start', slow);
	model.on('in French', { text: 'Bonjour.' });
	model.on('Count', { text: 'word '.repeat(5000), pace_ms: 20 });
	await page.goto('/');
	await say(page, 'Start');
	await expect(turn(page, 1)).toContainText('Thinking…');
	await say(page, 'Do it in French', 'Control+Enter');
	await say(page, 'Never mind this');
	await say(page, 'Count');
	await button(turn(page, 2), 'Cancel').click();
	await expect(turn(page, 2)).toContainText('Stopped');
	await expect(turn(page, 3)).toContainText('Queued');

	slow.release();
	await expect(turn(page, 1)).toContainText('Do it in French');
	await expect(turn(page, 1).locator('.answer')).toHaveText('Bonjour.');
	await expect(turn(page, 3).locator('.answer')).toContainText('word word word');
	await button(page, 'Stop').click();
	await expect(turn(page, 3)).toContainText('Stopped');
	expect(model.requests.map(({ body }) => body).join()).not.toContain('Never mind');
});

test('an edit or a retry goes on in a copy, and a failure is retried in place', async ({ page, keel, model }) => {
	const original = await keel.session();
	for (const text of ['first', 'second']) await keel.ask(original, text);
	const resend = async (number: number, text: string) => {
		await page.goto(`/chat/${original}`);
		await button(turn(page, number), 'Edit and resend').click();
		await page.getByLabel('Edit the message').fill(text);
		await page.keyboard.press('Enter');
		await expect(turn(page, number)).toContainText(`Heard: ${text}`);
		await expect(page.getByRole('article')).toHaveCount(number);
		expect(model.requests.at(-1).body).not.toContain('second');
	};
	await resend(1, 'premier');
	await resend(2, 'deuxième');
	await expect(turn(page, 1)).toContainText('Heard: first');

	const copy = sessionOf(page);
	model.on('deuxième', { fail: 'quota' });
	await button(turn(page, 2), 'Retry').click();
	await expect(turn(page, 2).getByRole('alert')).toContainText('quota');
	const failed = sessionOf(page);
	model.on('deuxième', { text: 'Back again.' });
	await button(turn(page, 2), 'Retry').click();
	await expect(turn(page, 3)).toContainText('Back again.');
	expect(sessionOf(page)).toBe(failed);

	await button(turn(page, 1), 'Fork from here').click();
	await expect(page.getByRole('article')).toHaveCount(1);
	expect(new Set([original, copy, failed, sessionOf(page)]).size).toBe(4);
	const { items } = await keel.api(`GET /api/sessions/${original}/transcript`);
	expect(items.map(({ answer }) => answer)).toEqual(['Heard: first', 'Heard: second']);
});

test('a long session opens at its end, and any turn can be reached', async ({ page, keel }) => {
	const session = await keel.session();
	for (let number = 1; number <= 70; number++) await keel.ask(session, `message ${number}.`);
	await page.goto(`/chat/${session}`);
	await expect(turn(page, 70)).toBeInViewport();
	await expect(page.getByRole('article')).toHaveCount(10);

	await page.getByRole('region', { name: 'Conversation' }).evaluate((scroller) => (scroller.scrollTop = 0));
	await expect(page.getByRole('article')).toHaveCount(30);
	await expect(turn(page, 61)).toBeInViewport();

	await button(page, 'Outline').click();
	await button(page, '5 message 5.').click();
	await expect(turn(page, 5)).toBeInViewport();
	await keel.ask(session, 'news');
	await expect(turn(page, 71)).toBeAttached();
	await expect(turn(page, 5)).toBeInViewport();
	for (const count of [58, 71]) {
		await button(page, 'Show earlier turns').click();
		await expect(page.getByRole('article')).toHaveCount(count);
	}
	await expect(button(page, 'Show earlier turns')).toHaveCount(0);
	await button(page, 'Go to the latest').click();
	await expect(turn(page, 71)).toBeInViewport();
});

// guarantee: late-reply-loses
test('what comes late for one session never shows in another', async ({ page, keel, model }) => {
	const [slow, other] = [await keel.session({ title: 'Slow' }), await keel.session({ title: 'Other' })];
	await keel.ask(other, 'mine');
	const reply = held({ text: 'The slow answer.' });
	model.on('take your time', reply);
	const open = (title: string) => page.getByRole('link', { name: title }).click();
	const delay = async (url: string) => {
		const gate = held({});
		await page.route(url, (route) =>
			gate()
				.then(() => route.continue())
				.catch(() => {}),
		);
		return gate.release;
	};

	await page.goto(`/chat/${slow}`);
	await say(page, 'take your time');
	await open('Other');
	const releases = [await delay(`**/api/sessions/${slow}`), await delay(`**/api/events?session_id=${slow}`)];
	await open('Slow');
	await open('Other');
	await expect(turn(page, 1)).toContainText('Heard: mine');
	const late = page.waitForResponse(`**/api/sessions/${slow}`);
	for (const release of [...releases, reply.release]) release();
	await late;
	await keel.api(`GET /api/runs/${slow}-1?wait=60s`);
	await expect(page.getByRole('heading', { level: 1 })).toHaveText('Other');
	await expect(page.getByRole('main')).not.toContainText('slow answer');
	await open('Slow');
	await expect(turn(page, 1)).toContainText('The slow answer.');

	// Nor does a new chat, once it is made, pull back somebody who has moved on.
	await page.getByRole('link', { name: 'New chat', exact: true }).click();
	const create = await delay('**/api/sessions');
	await box(page).fill('made late');
	await box(page).press('Enter');
	await open('Other');
	create();
	await expect(page.getByRole('link', { name: 'made late' })).toBeVisible();
	await expect.poll(() => model.requests.at(-1).user).toContain('made late');
	expect(sessionOf(page)).toBe(other);
});

// guarantee: transcript-scrolls-down-only
test('nothing makes the page scroll sideways, covers a control or is clipped', async ({ page, keel, model }) => {
	const long = 'unbroken'.repeat(60);
	const row = (cell: string) => `|${`${cell}|`.repeat(30)}\n`;
	const text = `${long}\n\n${row('heading')}${row('-')}${row('cell')}\n\`\`\`\n${long}\n\`\`\`\n\n$$${'x^2+'.repeat(90)}1$$\n\n[${long}](https://example.com) \`${long}\``;
	model.on('wide', call('write', { path: `${long.slice(0, 200)}.txt`, content: long }), { text });
	model.on('ask', call('bash', { command: `echo ${long}`, host: true }));
	const session = await keel.session({ title: long.slice(0, 200) });
	for (let n = 0; n < 25; n++) await keel.ask(session, 'short');
	await keel.ask(session, `wide ${long}`);
	await keel.ask(session, 'ask');
	await keel.api(`PATCH /api/sessions/${session}`, { model: `fake/${long.slice(0, 150)}` });
	await page.goto(`/chat/${session}`);
	await button(turn(page, 26), /^Worked for/).click();
	await page.locator('.katex-display').waitFor();
	await box(page).fill(long);

	const overflow = (element: Element) => element.scrollWidth - element.clientWidth;
	const check = async () => {
		expect(await page.locator('html').evaluate(overflow)).toBe(0);
		expect(await page.getByRole('region', { name: 'Conversation' }).evaluate(overflow)).toBe(0);
		for (const name of ['Allow once', 'Deny', 'Queue', 'Steer', 'Stop', 'Attach files', /^Model:/, 'Chat actions']) {
			await button(page, name).click({ trial: true });
			await expect(button(page, name)).toBeInViewport({ ratio: 0.99 });
		}
	};
	await button(page, 'Side panel').click();
	await page.getByRole('separator').waitFor();
	for (const width of [1440, 1024]) {
		await page.setViewportSize({ width, height: 700 });
		await check();
	}
	await page.setViewportSize({ width: 360, height: 560 });
	await page.getByRole('complementary').getByRole('button', { name: 'Close' }).click(); // Here it is a view of its own.
	await check();
	for (const inner of ['table', '.answer pre', '.katex-display']) {
		const scrollsInside = (element: Element | null): boolean => {
			for (; element && !element.matches('article'); element = element.parentElement) {
				element.scrollLeft = 50;
				if (element.scrollLeft > 0) return true;
			}
			return false;
		};
		expect(await page.locator(inner).evaluate(scrollsInside), inner).toBe(true);
	}
	for (const menu of [/^Permissions:/, /^Thinking:/, 'Chat actions']) {
		await button(page, menu).click();
		await expect(page.getByRole('menu')).toBeInViewport({ ratio: 0.99 });
		await page.keyboard.press('Escape');
	}
	await button(page, 'Outline').click();
	await expect(page.getByRole('dialog')).toBeInViewport({ ratio: 0.99 });
	await button(page, '1 short').click();
	await expect(turn(page, 1)).toBeInViewport();
});

test('a chat that is deleted or trashed elsewhere says so', async ({ page, keel, tolerate }) => {
	tolerate(/404/);
	const session = await keel.session();
	await page.goto(`/chat/${session}`);
	await keel.api(`PATCH /api/sessions/${session}`, { trashed: true });
	await button(page.getByRole('main'), 'Restore').click();
	await say(page, 'still here');
	await expect(turn(page, 1)).toContainText('Heard: still here');
	await keel.api(`DELETE /api/sessions/${session}`);
	await expect(page.getByText('This chat is not here')).toBeVisible();
});

test('an approval shows whole, and first, behind any queue', async ({ page, keel, model }) => {
	model.on('Deploy', call('bash', { command: `echo ${'long '.repeat(4100)}; echo the end`, host: true }));
	const session = await keel.session();
	await keel.ask(session, 'Deploy');
	for (let n = 0; n < 12; n++) await keel.api(`POST /api/sessions/${session}/messages`, { text: 'later' });
	await page.goto(`/chat/${session}`);
	await expect(page.getByRole('region', { name: 'Approval' })).toContainText('; echo the end');
	await button(page, 'Stop').click();
	await expect(turn(page, 1)).toContainText('Stopped');
	await expect(turn(page, 13)).toContainText('Heard: later');
});

test('a double click neither stops what it sent, nor approves the next command', async ({ page, model }) => {
	const host = (command: string) => call('bash', { command, host: true });
	model.on('Deploy', host('echo one'), host('echo two'));
	await page.goto('/');
	await say(page, 'hello');
	await expect(turn(page, 1)).toContainText('Heard');
	await box(page).fill('Deploy');
	await button(page, 'Send').click();
	await button(page, 'Stop').dispatchEvent('click', { detail: 2 });

	await button(page, 'Allow once').click({ trial: true });
	await page.clock.install();
	await page.clock.pauseAt(Date.now() + 1000);
	await button(page, 'Allow once').click();
	const card = page.getByRole('region', { name: 'Approval' });
	await expect
		.poll(() => page.clock.runFor(5).then(() => card.allTextContents()), { intervals: [20] })
		.toEqual([expect.stringContaining('echo two')]);
	await expect(button(card, 'Allow once')).toBeDisabled();
	await page.clock.runFor(1000);
	await expect(button(card, 'Allow once')).toBeEnabled();
});
