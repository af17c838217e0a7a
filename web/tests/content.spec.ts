import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Lexer, type Token } from 'marked';
import { rowsOf } from '../src/content/diff';
import { formulas } from '../src/content/formulas';
import { growingLexer } from '../src/content/lexer';
import { accessible, expect, test } from './keel';
import { openPanel, png } from './panel';

const sample = String.raw`# Title

**你好：**世界, a &amp; b, and ${'`&amp;`'}. It costs $5 and $10, or $5-$10; see \[1\] and $HOME/$USER.
要3~5天或7~9天，~~不是~~。
Inline $a_1 * b_2$ and \(c^2\), and [a note](notes/a%20b.txt:3).
$$
x = 1
- y
$$

\[ \frac{1}{2} \]

1. one

2. two
   - [x] nested

| Left | Right |
|---|--:|
| ${'wide'.repeat(40)} | 1 |
| b | 2 |

~~~go
func main() {

	return
}
~~~

![local](dot.png) ![drawing](shape.svg) ![inline](data:image/png;base64,${png.toString('base64')})

[^1]: 原文

The [end][last].

[last]: notes/end.txt
`;

test('Markdown shows tables, formulas, code and pictures, and its links open files', async ({ page, keel }) => {
	await page.setViewportSize({ width: 360, height: 740 });
	const shape = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';
	const files = { 'doc/a.md': sample, 'doc/dot.png': png, 'doc/shape.svg': shape, 'doc/notes/a b.txt': 'A note.' };
	const { panel, preview } = await openPanel(page, keel, files);
	const shown = await preview('doc/a.md');

	await expect(shown.locator('del')).toHaveText('不是');
	await expect(shown).toContainText('[^1]: 原文');
	await expect(shown.locator('strong')).toHaveText('你好：');
	await expect(shown).toContainText('a & b, and &amp;. It costs $5 and $10, or $5-$10; see [1] and $HOME/$USER.');
	await expect(shown.locator('.katex annotation')).toHaveText(['a_1 * b_2', 'c^2', 'x = 1 - y', '\\frac{1}{2}']);
	await expect(shown.getByRole('checkbox')).toBeChecked();
	await expect(shown.locator('.keyword')).toHaveText(['func', 'return']);
	for (const name of ['local', 'drawing', 'inline']) {
		await expect(shown.getByRole('img', { name })).toHaveJSProperty('naturalWidth', 1);
	}
	const table = shown.getByRole('group', { name: 'Table' });
	await table.press('ArrowRight');
	await expect.poll(() => table.evaluate((element) => element.scrollLeft)).toBeGreaterThan(0);
	await accessible(page);

	await page.context().grantPermissions(['clipboard-read']);
	await shown.getByRole('button', { name: 'Copy' }).click();
	expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('func main() {\n\n\treturn\n}');

	await shown.getByRole('link', { name: 'a note' }).click();
	await expect(panel.getByRole('region', { name: 'Preview of a b.txt' })).toContainText('A note.');
	await expect(panel.getByRole('treeitem', { selected: true })).toHaveAccessibleName('a b.txt');
});

test('a text that comes letter by letter ends as the whole one does, and its finished blocks are kept', () => {
	for (const text of [sample, sample.replace(/\[last\]:.*/, '')]) {
		const lex = growingLexer();
		const steps = [...text].map((_, i) => lex(text.slice(0, i + 1), true));
		expect(steps.at(-1)?.[1]).toBe(steps[text.indexOf('1. one')]?.[1]);
		const shape = (tokens: unknown) => JSON.stringify(tokens, (key, value) => (key === 'raw' ? undefined : value));
		expect(shape(lex(text, false))).toBe(shape(growingLexer()(text, false)));
	}
});

test('a paragraph that grows keeps what it had, and is searched for formulas only once over', () => {
	const text = 'It reads **this**, checks `that` against [the manual](a.md), and moves on. '.repeat(100);
	for (const start of ['', '- ', '> ']) {
		const lex = growingLexer();
		const inline = (more: string) => {
			let token: Token | undefined = lex(start + text + more, true)[0];
			if (token?.type === 'list') token = token.items[0];
			if (start) token = token && 'tokens' in token ? token.tokens?.[0] : undefined;
			return token && 'tokens' in token ? (token.tokens ?? []) : [];
		};
		const before = inline('So');
		const after = inline('So on.');
		expect(after.length).toBe(601);
		expect(after.filter((token, i) => token !== before[i])).toHaveLength(1);
	}
	const search = formulas.find(({ level }) => level === 'inline')?.start;
	expect(search?.call({ lexer: new Lexer() }, text)).toBe(text.indexOf('*'));
});

for (const [place, text] of Object.entries({
	'a paragraph that grows': `Chosen ${'word '.repeat(20_000)}`,
	'a finished paragraph': `Chosen words.\n\n${'- One **word** more.\n\nA word.\n\n'.repeat(3000)}`,
	'a block of code': `~~~js\n// Chosen\n${'let word = 1;\n'.repeat(5000)}`,
})) {
	test(`a selection in ${place} survives while an answer streams`, async ({ page, keel, model }) => {
		model.on('talk', { text, pace_ms: 10 }); // It would go on for longer than the test may.
		const session = await keel.session();
		await page.goto(`/chat/${session}`);
		await keel.api(`POST /api/sessions/${session}/messages`, { text: 'talk' });
		const answer = page.locator('.markdown');
		await answer
			.locator('p span, .comment')
			.filter({ hasText: 'Chosen' })
			.evaluate(({ firstChild }) => {
				const start = firstChild?.textContent?.indexOf('Chosen') ?? 0;
				if (firstChild) getSelection()?.setBaseAndExtent(firstChild, start, firstChild, start + 6);
			});
		const length = async () => (await answer.textContent())?.length ?? 0;
		const then = await length();
		await expect.poll(length).toBeGreaterThan(then + 100);
		expect(await page.evaluate(() => String(getSelection()))).toBe('Chosen');
	});
}

test('a diff is numbered, also where a line looks like a header or a part is cut', () => {
	const diff = '--- a\n+++ a\n@@ -9,3 +9,3 @@\n one\n--- two\n+++ three\n four\n\n[cut]\n five\n@@ -40 +41 @@\n+six\n';
	expect(rowsOf(diff).map((row) => [row.kind, row.before, row.after, row.text].join())).toEqual([
		'same,9,9,one',
		'removed,10,,-- two',
		'added,,10,++ three',
		'same,11,11,four',
		'note,,,[cut]',
		'same,,,five',
		'gap,,,⋯',
		'added,,41,six',
	]);
});

// guarantee: content-stays-text
test('nothing in an answer, a file or a name runs or loads', async ({ page, keel, model, tolerate }) => {
	tolerate(/Blocked script execution in 'about:srcdoc'/); // That is the test runner's own, in each frame.
	tolerate(/inline event handler.*purify/); // Chromium says so of a handler that is merely parsed, to be taken out.
	const asked: unknown[] = [];
	const elsewhere = createServer((request, response) => (asked.push(request.url), response.end()));
	await once(elsewhere.listen(0, '127.0.0.1').unref(), 'listening');
	const remote = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;

	const run = `console.error('it ran')`;
	const markup = `<script>${run}</script><img src="${remote}/tag" onerror="${run}">`;
	const diagram = (source: string) => `~~~mermaid\n${source}\n~~~`;
	const markdown = [
		markup,
		`![chart](${remote}/picture) [script](javascript:alert(1)) [page](data:text/html,hello)`,
		String.raw`$\includegraphics{${remote}/formula}$ $\href{javascript:alert(1)}{x}$`,
		diagram(
			`%%{init: {"htmlLabels": true, "securityLevel": "loose"}}%%\nflowchart LR\nA["<img src='${remote}/label'>"] --> B`,
		),
		diagram(`flowchart LR\nA@{ img: "${remote}/node" }`),
		diagram('flowchart LR\nA --> --> ((('),
	].join('\n\n');
	const name = `<img src=x onerror=${run}>.txt`;
	const { panel, preview, session } = await openPanel(page, keel, {
		'a.md': markdown,
		'a.csv': `name,value\n${markup},1`,
		'a.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7" onload="${run}"><image href="${remote}/svg"/></svg>`,
		'a.html': `<meta http-equiv="refresh" content="0;${remote}/refresh"><link rel="stylesheet" href="${remote}/sheet">
			<link rel="stylesheet" href="own.css"><style>@import "${remote}/import"; p { background: url(${remote}/css) }</style>
			${markup}<iframe src="${remote}/frame"></iframe><p><a href="${remote}/link">Away</a></p><img src="own.png" alt="own">`,
		'own.css': 'p { margin-left: 33px }',
		'own.png': png,
		[name]: markup,
	});
	const outside = () => page.evaluate(() => document.querySelectorAll('body > *, head > style').length);
	const before = await outside();

	model.on('show', { text: markdown });
	await keel.ask(session, 'show');
	for (const text of [page.getByRole('article', { name: 'Turn 1' }), await preview('a.md')]) {
		await expect(text).toContainText(`<script>${run}</script><img src=`);
		await expect(text.getByRole('link', { name: 'chart' })).toHaveAttribute('href', `${remote}/picture`);
		await expect(text.getByRole('img', { name: 'Diagram' })).toHaveCount(1);
		await expect(text.getByText('This diagram could not be drawn')).toHaveCount(2);
		await expect(text).toContainText('A --> --> (((');
		await expect(text.locator('.katex')).toHaveCount(2);
		await expect(text.locator('.markdown :is(a:not([href^=http]), img:not([src^=data]))')).toHaveCount(0);
	}
	expect(await outside()).toBe(before);

	await expect((await preview('a.csv')).getByRole('cell', { name: '<script>' })).toBeVisible();
	await expect((await preview('a.svg')).getByRole('img')).toHaveJSProperty('naturalWidth', 7);
	await expect(await preview(name)).toContainText(markup);

	const frame = (await preview('a.html')).locator('iframe');
	await expect(frame).toHaveAttribute('sandbox', '');
	await expect(frame.contentFrame().locator('p')).toHaveCSS('margin-left', '33px');
	await expect(frame.contentFrame().getByAltText('own')).toHaveJSProperty('naturalWidth', 1);
	await frame.contentFrame().getByText('Away').click();

	await panel.getByRole('searchbox').fill('<script>');
	await panel.getByRole('radio', { name: 'Contents' }).check();
	await expect(panel.getByRole('listbox').getByRole('option')).toHaveCount(4);
	expect(asked).toEqual([]);
});
