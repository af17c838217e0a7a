import type { Page } from '@playwright/test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Keel } from './keel';
import { call } from './model';

type Files = Record<string, string>;

export const frameOf = (page: Page, name: string) => page.frameLocator(`iframe[title="${name}"]`);

/** An expense tracker, as an agent might write one. */
export const expenses = (manifest = {}): Files => ({
	'app.json': JSON.stringify({
		id: 'expenses',
		version: '1.0.0',
		name: { en: 'Expenses', zh: '记账' },
		description: { en: 'What the user has spent, and on what', zh: '记下花了多少钱、花在哪里' },
		icon: '💶',
		server: 'server.ts',
		page: 'page.html',
		data_version: 1,
		tools: [
			{
				name: 'add',
				description: 'Record an expense.',
				effect: 'write',
				schema: { type: 'object', properties: { what: { type: 'string' }, amount: { type: 'number' } } },
				example: { what: 'tea', amount: 2 },
			},
			{ name: 'list', description: 'List the expenses.', effect: 'read' },
		],
		...manifest,
	}),
	'migrations/001.sql': 'CREATE TABLE expenses (id INTEGER PRIMARY KEY, what TEXT NOT NULL, amount REAL NOT NULL);',
	'server.ts': `import { badge, card, db } from 'keel';
export default {
	tools: {
		add({ what, amount }) {
			const { id } = db.run('INSERT INTO expenses (what, amount) VALUES (?, ?)', what, amount);
			card({ title: what, text: 'Spent ' + amount, at: String(id) });
			badge(id);
			return { id };
		},
		list: () => db.all('SELECT * FROM expenses'),
	},
};`,
	'page.html': `<h1></h1><ul class="list"></ul><output></output>
<script type="module">
	import { call, h, onChange, onOpen, t } from 'keel/page';
	onOpen((at) => (document.querySelector('output').value = 'Entry ' + at));
	onChange(async () => {
		const rows = (await call('list')).map(({ what, amount }) => h('li', null, h('span', { class: 'grow' }, what), ' ', amount));
		document.querySelector('h1').textContent = t('Spent', '支出');
		document.querySelector('ul').replaceChildren(...rows);
	});
</script>`,
});

/** An app that shows what it is handed, and keeps the audio that it is sent. */
export const probe: Files = {
	'app.json': JSON.stringify({
		id: 'probe',
		version: '1.0.0',
		name: 'Probe',
		description: 'Tries the bridge',
		server: 'server.ts',
		page: 'page.html',
		data_version: 1,
		actions: [
			{ id: 'words', label: 'Probe the words', on: ['message', 'selection'] },
			{ id: 'file', label: 'Probe the file', on: ['attachment'], accept: 'text/*' },
			{ id: 'sound', label: 'Probe the sound', on: ['attachment'], accept: 'audio/*' },
		],
		capabilities: { microphone: true },
	}),
	'migrations/001.sql': 'CREATE TABLE parts (id INTEGER PRIMARY KEY, number INTEGER UNIQUE, audio BLOB);',
	'server.ts': `import { db, Refusal } from 'keel';
export default {
	routes: {
		'POST /parts': ({ query, body }) => void db.run('INSERT OR IGNORE INTO parts (number, audio) VALUES (?, ?)', query.index, body),
		'GET /parts': () => db.all('SELECT * FROM parts ORDER BY id').map(({ number, audio }) => ({ number, audio: audio.base64() })),
		'POST /locked'() { throw new Refusal('Who are you?', 401); },
		'POST /full'() { throw new Refusal('The meeting is over.', 409); },
	},
};`,
	'page.html': `<input aria-label="Scratch" /><output></output>
<button onclick="keel.draft({ text: 'From the app', file: new File(['a,b'], 'made.csv') })">Draft</button>
<button onclick="keel.record({ to: document.querySelector('input').value, seconds: 1 })">Record</button>
<button onclick="keel.stopRecording().then(() => (document.querySelector('output').value = 'Delivered'))">Finish</button>
<button onclick="keel.download(new File(['a,b'], 'made.csv'))">Export</button>
<button onclick="keel.openSession(document.querySelector('input').value)">Go</button>
<button onclick="keel.card({ title: 'Saved', at: 'shelf 3' }), keel.badge(7)">Tell</button>
<button onclick="nothing.here">Fail</button>
<script>
	keel.onOpen((at) => (document.querySelector('output').value = 'At ' + at));
	keel.onAction(async ({ id, text, file }) => {
		document.querySelector('output').value = id + ': ' + (text ?? file.name + ' ' + (await file.text()));
	});
</script>`,
};

/** Returns the folder that it has put a package in. */
export function lay(keel: Keel, files: Files) {
	const folder = join(keel.root, 'packages', JSON.parse(files['app.json'] ?? '').id);
	rmSync(folder, { recursive: true, force: true });
	for (const [name, content] of Object.entries(files)) keel.write(join(folder, name), content);
	return folder;
}

export async function install(keel: Keel, files: Files) {
	const source = lay(keel, files);
	const { digest } = await keel.api('POST /api/app-reviews', { source });
	await keel.api('POST /api/apps', { source, digest });
}

/** An extension whose hook always throws. */
export const faulty: Files = {
	'app.json': JSON.stringify({
		id: 'guard',
		version: '0.2.0',
		name: 'Search guard',
		description: 'Checks each search for files before it runs',
		icon: '🛡️',
		server: 'server.ts',
		hooks: { before: ['glob'] },
	}),
	'server.ts': `export default { hooks: { before({ arguments: args }) { if (args.pattern) throw new Error('The rules are missing.'); } } };`,
};

/** Has the faulty extension's hook throw until Keel switches it off. */
export async function trip(keel: Keel) {
	const searches = ['*.md', '*.txt', '*.csv'].map((pattern) => call('glob', { pattern }));
	keel.model.on('Find my lists', ...searches, { text: 'I could not search for them.' });
	await keel.ask(await keel.session(), 'Find my lists');
}
