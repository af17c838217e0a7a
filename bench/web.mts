// The web rows of the benchmark: `npm run bench` in web/. It prints figures, and gates nothing.
import { test } from '../web/tests/keel';

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

const paragraph = (n: number) =>
	`Step ${n} reads the **config**, checks \`retry.limit\` against [the manual](https://example.com), and moves on.\n\n`;
const code = (lines: number) =>
	`\`\`\`go\n${Array.from({ length: lines }, (_, n) => `\ttotal += weigh(items[${n}], "kg") // Line ${n}.\n`).join('')}\`\`\`\n\n`;
const table = (rows: number) => `| Name | Size | Note |\n|---|--:|---|\n${'| a file | 12 | some words here |\n'.repeat(rows)}\n`;
const mixed = (n: number) => `## Part ${n}\n\n${paragraph(n)}- one thing\n- and $x_${n}^2$\n\n${code(8)}${table(4)}`;
const times = (count: number, make: (n: number) => string) => Array.from({ length: count }, (_, n) => make(n)).join('');

for (const language of ['en', 'zh']) {
	test(`first load, ${language}`, async ({ page, context, keel }) => {
		await keel.api('PATCH /api/config', { language });
		const cdp = await context.newCDPSession(page);
		let bytes = 0;
		cdp.on('Network.loadingFinished', ({ encodedDataLength }) => (bytes += encodedDataLength));
		await cdp.send('Network.enable');
		await page.goto('/');
		await page.locator('.composer textarea').fill('Hello');
		await page.keyboard.press('Enter');
		await page.locator('.answer').waitFor();
		await page.waitForTimeout(1000);
		console.log(`first load (${language}): ${(bytes / 1000).toFixed(1)} KB on the wire, up to the first answer`);
	});
}

test('long session', async ({ page, keel, model }) => {
	test.setTimeout(3_600_000);
	await keel.api('PATCH /api/config', { providers: { fake: { context_window: 16000 } } });
	model.on('', { text: paragraph(0) });
	const sessions = new Map<number, string>();
	for (const turns of [10, 10_000]) {
		sessions.set(turns, await keel.session());
		for (let n = 1; n <= turns; n++) await keel.ask(sessions.get(turns), `Question ${n}: what comes next?`);
	}
	await page.addInitScript(() => {
		new MutationObserver((_, observer) => {
			if (!document.querySelector('.answer')) return;
			observer.disconnect();
			requestAnimationFrame(() => setTimeout(() => (globalThis.opened = performance.now())));
		}).observe(document, { childList: true, subtree: true });
	});
	const took = new Map([...sessions.keys()].map((turns) => [turns, [] as number[]]));
	for (let round = 0; round < 15; round++) {
		for (const [turns, session] of sessions) {
			await page.goto('about:blank');
			await keel.kill();
			await keel.start();
			await page.goto(`/chat/${session}`);
			took.get(turns).push(await (await page.waitForFunction(() => globalThis.opened)).jsonValue());
		}
	}
	const [short, long] = [...took.values()].map(median);
	console.log(`opening after a restart: ${short.toFixed(0)} ms for 10 turns, ${long.toFixed(0)} ms for 10,000: ${(long / short).toFixed(2)}`);
});

const answers = {
	mixed: times(30, mixed),
	'one code block': code(600),
	'one table': table(350),
	'one list': times(300, (n) => `- ${paragraph(n).trim()}\n`),
	'one paragraph': times(300, (n) => paragraph(n).replace('\n\n', ' ')),
};

for (const [shape, text] of Object.entries(answers)) {
	test(`streaming ${shape}`, async ({ page, keel, model }) => {
		model.on('earlier', { text: mixed(0) });
		model.on('stream', { text, pace_ms: 4 });
		const session = await keel.session();
		for (let n = 0; n < 10; n++) await keel.ask(session, 'earlier');
		await page.goto(`/chat/${session}`);
		await page.waitForTimeout(2000);
		await page.evaluate(() => {
			globalThis.long = [];
			const observer = new PerformanceObserver((list) => globalThis.long.push(...list.getEntries().map((task) => task.duration)));
			observer.observe({ type: 'longtask' });
		});
		const start = Date.now();
		await keel.ask(session, 'stream');
		const words = text.split(/(?<=\s)(?=\S)/).length;
		const rate = (1000 * words) / (Date.now() - start);
		await page.waitForTimeout(1000);
		const long = await page.evaluate(() => globalThis.long);
		console.log(`streaming ${shape}: ${words} deltas at ${rate.toFixed(0)} a second; tasks over 50 ms: [${long.join(', ')}]`);
	});
}
