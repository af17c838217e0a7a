import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tableOf } from '../src/panel/table';
import { accessible, expect, test, upright } from './keel';
import { call, held } from './model';
import { openPanel, pdf, png } from './panel';

/** Silence, at 8,000 bytes a second. */
function wav(size: number) {
	const sound = Buffer.alloc(44 + size, 128);
	sound.write('RIFF....WAVEfmt ');
	sound.writeUInt32LE(36 + size, 4);
	[16, 0x10001, 8000, 8000, 0x80001].forEach((field, i) => sound.writeUInt32LE(field, 16 + 4 * i));
	sound.write('data', 36);
	sound.writeUInt32LE(size, 40);
	return sound;
}

test('CSV is read as spreadsheets and people write it', () => {
	const header = ['item', 'item', 'price'];
	const rows = [['tea', 'a, b', '1,50'], ['tea', 'a, b', '1,50'], header, ['007', 'two\nlines', '']];
	const written = (delimiter: string, end = '\n') =>
		[header, ...rows]
			.map(
				(row) =>
					row.map((cell) => (cell.includes(delimiter) || cell.includes('\n') ? `"${cell}"` : cell)).join(delimiter) +
					end,
			)
			.join('');
	for (const delimiter of [',', ';', '\t', '|']) {
		const plain = written(delimiter);
		const forms: [string, string[]][] = [
			[plain, []],
			[written(delimiter, '\r\n'), []],
			[written(delimiter, '\r'), []],
			[written(delimiter, `${delimiter}\n\n`), []],
			[`sep=${delimiter}\r\n${plain}`, []],
			[`Prices\n\n${plain}`, ['Prices']],
			[`Prices${delimiter.repeat(2)}\n${delimiter.repeat(2)}\n${plain}`, ['Prices']],
		];
		for (const [text, notes] of forms)
			expect(tableOf(text), text).toEqual({ notes, header, rows, numeric: [false, false, true] });
	}
	expect(tableOf('name\ntea, green\ncoffee\nmilk\n')).toMatchObject({
		notes: [],
		header: ['name'],
		rows: [['tea, green'], ['coffee'], ['milk']],
	});
	expect(tableOf('a,b\n1\n1,2,3\n')).toMatchObject({ header: ['a', 'b', ''], rows: [['1'], ['1', '2', '3']] });
	expect(tableOf('a,b\n"1,2\n3,4\n').misquoted).toBe(2);
});

// guarantee: previews-take-real-files
test('real files preview', async ({ page, keel }) => {
	const csv = 'BMI report\r\nname;name\r\ntea;1,5\r\ntea;1,5\r\nname;name\r\n';
	const { preview } = await openPanel(page, keel, {
		'bom.csv': `\ufeff${csv}`,
		'wide.csv': Buffer.from(`\ufeff${csv.replaceAll(';', '\t')}`, 'utf16le'),
		'chinese.csv': Buffer.from('c3fbb3c62c610ab2e82c31', 'hex'),
		'.env.example': 'PORT=1',
		Makefile: 'all:\n\ttrue # done',
		'a.json': '{"id":12345678901234567890,"none":[],"text":"a,\\"b"}',
		'a.md': '# Title',
		'a.png': png,
		picture: png,
		'broken.png': 'not one',
		'a.pdf': pdf('First page', 'Second page'),
		'broken.pdf': 'not one',
		program: Buffer.from([0x7f, 0, 1, 2]),
		empty: '',
		'huge.log': 'a line of a log\n'.repeat(200_000),
	});
	for (const name of ['bom.csv', 'wide.csv']) {
		const shown = await preview(name);
		await expect(shown.getByText('BMI report')).toBeVisible();
		await expect(shown.getByRole('columnheader')).toHaveText(['name', 'name']);
		await expect(shown.locator('td span')).toHaveText(['tea', '1,5', 'tea', '1,5', 'name', 'name']);
	}
	const chinese = await preview('chinese.csv');
	await chinese.getByLabel('Encoding').selectOption('gb18030');
	await expect(chinese.getByRole('columnheader')).toHaveText(['名称', 'a']);
	await accessible(page);

	// Every source is in the one viewer, which numbers its lines.
	const lines = '.source [data-number]';
	await expect((await preview('.env.example')).locator(lines)).toHaveText(['PORT=1']);
	await expect((await preview('Makefile')).locator(`${lines} .comment`)).toHaveText('# done');
	await expect((await preview('a.json')).locator(lines)).toHaveText([
		'{',
		'"id": 12345678901234567890,',
		'"none": [],',
		'"text": "a,\\"b"',
		'}',
	]);
	for (const [name, first] of Object.entries({ 'a.md': '# Title', 'bom.csv': 'BMI report' })) {
		const shown = await preview(name);
		await shown.getByRole('button', { name: 'Show the source' }).click();
		await expect(shown.locator(lines).first()).toHaveText(first);
	}

	for (const name of ['a.png', 'picture'])
		await expect((await preview(name)).getByRole('img')).toHaveJSProperty('naturalWidth', 1);
	await expect(await preview('a.pdf')).toContainText('First page');
	for (const name of ['broken.png', 'broken.pdf'])
		await expect(await preview(name)).toContainText('This file cannot be shown');
	await expect(await preview('program')).toContainText('This is a binary file');
	await expect(await preview('empty')).toContainText('This file is empty');

	const huge = await preview('huge.log');
	await expect(huge.getByText('Only the first 2 MB are shown')).toBeVisible();
	await huge.locator('[role=group]').evaluate((viewer) => viewer.scrollTo(0, viewer.scrollHeight));
	await expect(huge.locator('[data-number="131072"]')).toBeInViewport();
	expect(await huge.locator(lines).count()).toBeLessThan(1000);
});

test('a file over the limit of one response plays, and downloads whole', async ({ page, keel }) => {
	const sound = wav(40_000_000);
	const { preview } = await openPanel(page, keel, { 'long.wav': sound, 'vast.png': sound });
	await expect(await preview('vast.png')).toContainText('The limit for its kind is 32 MB.');
	const shown = await preview('long.wav');
	const player = shown.locator('audio');
	await expect(player).toHaveJSProperty('duration', 5000);
	await player.evaluate(
		(audio: HTMLAudioElement) => ((audio.currentTime = 4999), new Promise((done) => (audio.onseeked = done))),
	);
	const download = page.waitForEvent('download');
	await shown.getByRole('button', { name: 'Download' }).click();
	expect((await download).suggestedFilename()).toBe('long.wav');
	expect(statSync(await (await download).path()).size).toBe(sound.length);
});

// guarantee: search-keeps-preview
test('results stay while a preview loads, opens or fails', async ({ page, keel, tolerate }) => {
	tolerate(/404/);
	const { panel } = await openPanel(page, keel, {
		'src/deep/a.txt': `${'hay\n'.repeat(500)}a Needle\n`,
		'b.txt': 'needle',
	});
	await panel.getByRole('searchbox').fill('sda');
	const results = panel.getByRole('listbox').getByRole('option');
	await expect(results).toHaveText([/a.txt\s+src\/deep/]);
	await panel.getByRole('searchbox').fill('needle');
	await expect(panel.getByText('Nothing matches')).toBeVisible();
	await panel.getByRole('radio', { name: 'Contents' }).check();
	await expect(results).toHaveCount(2);

	let release!: () => void;
	const released = new Promise<void>((resolve) => (release = resolve));
	await page.route('**/file?*', (route) => released.then(() => route.continue()));
	const stay = async () => {
		for (const i of [0, 1]) await expect(results.nth(i)).toBeInViewport();
	};
	await results.filter({ hasText: 'a.txt:501' }).click();
	await expect(panel.getByRole('progressbar')).toBeAttached();
	await stay();
	release();
	await expect(panel.locator('[data-number="501"][aria-current]')).toBeInViewport();
	await stay();
	await accessible(page);

	await page.setViewportSize({ width: 360, height: 740 });
	rmSync(join(keel.dir, 'b.txt'));
	await results.filter({ hasText: 'b.txt' }).click();
	await expect(panel.getByText('This file could not be opened')).toBeVisible();
	await stay();
});

test('the tree and the open file follow a run, and the keyboard walks the tree', async ({ page, keel, model }) => {
	const end = held({ text: 'Done.' });
	model.on(
		'write',
		call('write', { path: 'notes/a.txt', content: 'second' }),
		call('write', { path: 'notes/b.txt', content: 'new' }),
		end,
	);
	const { panel, preview, session } = await openPanel(page, keel);
	await expect(panel.getByText('No files yet')).toBeVisible();
	keel.write('notes/a.txt', 'first');
	await panel.getByRole('button', { name: 'Refresh' }).click();
	const shown = await preview('notes/a.txt');
	await expect(shown).toContainText('first');

	const run = keel.ask(session, 'write');
	await expect(shown).toContainText('second');
	await expect(panel.getByRole('treeitem')).toHaveCount(3);
	end.release();
	await run;

	await panel.getByRole('searchbox').press('ArrowDown');
	for (const key of ['End', 'Enter']) await page.keyboard.press(key);
	await expect(panel.getByRole('region', { name: 'Preview of b.txt' })).toContainText('new');
	for (const key of ['ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key);
	await expect(panel.getByRole('treeitem')).toHaveCount(1);
	await page.keyboard.press('Shift+Tab');
	await expect(panel.getByRole('button', { name: 'Refresh' })).toBeFocused();
	await page.keyboard.press('Tab');
	await expect(panel.getByRole('treeitem')).toBeFocused();
});

test('the panel is resized and remembers it, and takes the place of the chat on a phone', async ({ page, keel }) => {
	const { panel, session } = await openPanel(page, keel);
	const opener = page.getByRole('button', { name: 'Side panel', exact: true });
	const edge = panel.getByRole('separator');
	await edge.press('ArrowLeft');
	await expect(panel).toHaveCSS('width', '512px');
	await page.mouse.move(1440 - 510, 400);
	await page.mouse.down();
	await page.mouse.move(1440 - 610, 400);
	await page.mouse.up();
	await openPanel(page, keel, {}, session);
	await expect(panel).toHaveCSS('width', '612px');

	await edge.press('End');
	await page.setViewportSize({ width: 1100, height: 800 });
	await opener.click({ trial: true });
	await upright(page);

	await page.setViewportSize({ width: 360, height: 740 });
	await expect(panel).toHaveCSS('width', '360px');
	await expect(page.locator('main [inert]')).toHaveCount(1);
	await accessible(page);
	await panel.press('Escape');
	await expect(opener).toBeFocused();
});

test('a trace leads to a request, which says what changed and downloads exactly', async ({ page, keel, model }) => {
	model.on('look', call('read', { path: 'a.txt' }), { text: 'Apples.' });
	keel.configure('[primer]\nsections = [{ name = "tone", text = "Be brief." }]');
	const { panel, session } = await openPanel(page, keel, { 'a.txt': 'apples' });
	await panel.getByRole('tab', { name: 'Trace' }).click();
	await expect(panel.getByText('Nothing has run yet')).toBeVisible();
	await keel.ask(session, 'look');
	const spans = panel.getByRole('list', { name: 'Trace' }).getByRole('listitem').filter({ hasNotText: 'queue' });
	await expect(spans).toHaveText([/fake\/m/, /read/, /fake\/m/]);

	await spans.last().getByRole('button').click();
	await expect(panel.getByText('so the cache could serve that part')).toBeVisible();
	const passages = panel.locator('summary');
	await expect(passages).toHaveText([/Tool call\s+read · path: a.txt\s+Added/, /Tool result.*apples.*Added/s]);
	const download = page.waitForEvent('download');
	await panel.getByRole('link', { name: 'Exact bytes' }).click();
	expect(readFileSync(await (await download).path(), 'utf8')).toBe(model.requests[1]?.body);
	await panel.getByRole('radio', { name: 'Whole request' }).check();
	await expect(passages.filter({ hasText: 'Be brief.' })).toHaveCount(1);

	keel.configure('[primer]\nsections = [{ name = "tone", text = "Be thorough." }]');
	await keel.ask(session, 'again');
	await panel.getByRole('button', { name: 'Next turn' }).click();
	await expect(panel.getByText('An earlier part changed')).toBeVisible();
	await passages.filter({ hasText: 'Rewritten' }).click();
	await expect(panel.locator('del, ins')).toHaveText(['Be brief.', 'Be thorough.']);
	await accessible(page);
});
