import type { Page } from '@playwright/test';
import { join } from 'node:path';
import type { Keel } from '../keel';
import { command } from '../notes-server.js';
import type { View } from '../tour';

export async function fill(keel: Keel) {
	await keel.api('POST /api/agents', { id: 'editor', template: 'writer', name: 'Editor' });
	await keel.api('PUT /api/user', {
		text: 'I maintain a few Go services. Give me the answer first, and use metric units.',
	});
	await keel.api('PUT /api/secrets/GITHUB_TOKEN', { value: 'a-sample-token' });
	await keel.api('POST /api/rules', { effect: 'allow', target: 'net:proxy.golang.org' });
	await keel.api('PATCH /api/config', {
		providers: { office: { base_url: keel.model.url, api_key: keel.model.key, context_window: 32000 } },
		permissions: { allow_hosts: ['github.com', '*.example.com'], deny: ['run:git push'] },
		primer: {
			sections: [
				{ name: 'tone', order: 10, text: 'Be brief, and say when you are unsure.' },
				{ name: 'dates', order: 20, text: 'Write dates as 2027-01-31.', enabled: false },
			],
			history: [{ user: 'Is it done?', assistant: 'Yes. The tests pass.', enabled: false }],
		},
		mcp: {
			notes: { command, description: 'My notes and journal' },
			tracker: { url: 'https://mcp.example.com/mcp', disabled: true },
		},
	});
	const about = 'Write release notes from the git log. Use when asked what changed in a version.';
	keel.write('../skills/release-notes/SKILL.md', `---\ndescription: ${about}\n---\nGroup the commits by area.`);
	keel.write('../skills/invoices/SKILL.md', '---\nname: invoices\n---\nAdd up the lines.');
	keel.write(join(keel.env.HOME, 'garden/plan.md'), '# Spring');
	await keel.api('POST /api/projects', { path: join(keel.env.HOME, 'garden') });
}

/** A page, once it shows its heading, and then after a press of each button. */
const view = (name: string, path: string, ...buttons: string[]): View => ({
	name,
	async open(page) {
		await pretend(page);
		await page.goto(path);
		await page
			.getByRole('main')
			.getByRole('heading', { level: path.startsWith('/settings') ? 2 : 1 })
			.waitFor();
		for (const name of buttons) await page.getByRole('main').getByRole('button', { name }).first().click();
	},
});

/** The first run needs a Keel with no model, and no test may look for an Ollama on the developer's machine. */
async function pretend(page: Page) {
	await page.route('**/api/setup/ollama', (route) =>
		route.fulfill({ json: { models: ['qwen3:8b', 'gemma3:12b'], usual: 'qwen3:8b' } }),
	);
	await page.route('**/api/setup', async (route) => {
		if (!page.url().endsWith('?first-run')) return route.continue();
		await route.fulfill({ json: { ...(await (await route.fetch()).json()), model: '' } });
	});
	await page.route('**/api/config', async (route) => {
		if (!page.url().endsWith('?first-run')) return route.continue();
		const real = await (await route.fetch()).json();
		await route.fulfill({ json: { ...real, config: { ...real.config, model: '' } } });
	});
}

const pages = [
	'general',
	'models',
	'media',
	'limits',
	'memory',
	'agents',
	'primer',
	'skills',
	'mcp',
	'web',
	'desktop-tools',
	'lsp',
	'permissions',
	'secrets',
	'backup',
	'projects',
	'move-in',
];

export const views: View[] = [
	view('setup', '/?first-run'),
	view('setup-key', '/?first-run', 'OpenRouter'),
	...pages.map((name) => view(`settings-${name}`, `/settings/${name}`)),
	view('settings-language-server', '/settings/lsp', 'typescript'),
	view('settings-provider', '/settings/models/fake'),
	view('settings-new-provider', '/settings/models?add', 'Another server'),
	view('settings-agent', '/settings/agents/keel'),
	view('settings-new-agent', '/settings/agents', 'New agent'),
	{ ...view('settings-server', '/settings/mcp/notes'), needsContent: true },
];
