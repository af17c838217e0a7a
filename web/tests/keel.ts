import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type BrowserContext, type Page } from '@playwright/test';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Model } from './model';
import { start } from './process';

export { expect };

const token = 'a-token-for-the-browser-tests';

/** One installation of the real binary, in directories of its own. */
export class Keel {
	readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'keel-')));
	readonly home = join(this.root, 'data');
	/** Where sessions with no project work. */
	readonly dir = join(this.home, 'workspace');
	env = { PATH: process.env.PATH, HOME: join(this.root, 'user'), KEEL_HOME: this.home, KEEL_TOKEN: token };
	url = '';
	/** These end what was started for it. */
	readonly companions: (() => Promise<unknown>)[] = [];

	#process?: Awaited<ReturnType<typeof start>>;

	constructor(readonly model: Model) {
		for (const dir of [this.env.HOME, this.dir]) mkdirSync(dir, { recursive: true, mode: 0o700 });
	}

	/** Writes a config with the model "fake/m" and no titles, and more lines before its provider. */
	configure(more = '') {
		const provider = `[providers.fake]\nbase_url = "${this.model.url}"\napi_key = "${this.model.key}"\n`;
		this.write('../config.toml', `model = "fake/m"\ntitles = false\n${more}\n${provider}`);
	}

	write(name: string, content: string | Buffer) {
		mkdirSync(dirname(resolve(this.dir, name)), { recursive: true });
		writeFileSync(resolve(this.dir, name), content);
	}

	read = (name: string) => readFileSync(resolve(this.dir, name), 'utf8');

	/** Starts it, at the address that it had before. */
	async start() {
		const address = this.url ? new URL(this.url).host : '127.0.0.1:0';
		this.#process = await start('keel', ['serve', '--listen', address], this.env);
		this.url = this.#process.url;
	}

	kill = () => this.#process?.stop('SIGKILL');

	/** Calls a route, such as "GET /api/sessions", that must succeed. */
	async api(route: string, body?: object) {
		const [method, path] = route.split(' ');
		const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', Connection: 'close' };
		const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
		const text = await response.text();
		if (!response.ok) throw new Error(`${route}: ${text}`);
		return text && JSON.parse(text);
	}

	session = async (settings = {}): Promise<string> => (await this.api('POST /api/sessions', settings)).id;

	/** Sends a message, and returns its run once that has ended or waits. */
	async ask(session: string, text: string) {
		const { run_id } = await this.api(`POST /api/sessions/${session}/messages`, { text });
		return this.api(`GET /api/runs/${run_id}?wait=60s`);
	}

	async signIn(context: BrowserContext) {
		const code = new URL((await this.api('POST /api/sign-in/links')).url).hash.slice(1);
		await context.request.post(`${this.url}/sign-in`, { form: { code }, failOnStatusCode: true });
	}
}

interface Fixtures {
	/** Option: false starts Keel with no config. */
	configured: boolean;
	model: Model;
	keel: Keel;
	/** Lets console errors that match pass. Chromium logs one for each refused request, with its status. */
	tolerate: (pattern: RegExp) => void;
}

/** Each test has its own Keel and model, and a signed-in page. Any console error fails it. */
export const test = base.extend<Fixtures>({
	configured: [true, { option: true }],
	model: async ({ configured }, use) => {
		const model = await new Model().start('--model', 'm', '--model', 'other');
		await use(model);
		const refusals = await model.stop();
		// A test of the first run tries wrong keys.
		if (configured) expect(refusals.filter((line) => !/key/i.test(line))).toEqual([]);
	},
	keel: async ({ model, configured }, use) => {
		const keel = new Keel(model);
		if (configured) keel.configure();
		await keel.start();
		await use(keel);
		await keel.kill();
		await Promise.all(keel.companions.map((end) => end()));
		rmSync(keel.root, { recursive: true, force: true, maxRetries: 5 });
	},
	baseURL: ({ keel }, use) => use(keel.url),
	tolerate: [
		async ({ context, keel }, use) => {
			const errors: string[] = [];
			const tolerated: RegExp[] = [];
			context.on('console', (message) => {
				if (message.type() === 'error') errors.push(`${message.text()} at ${message.location().url}`);
			});
			context.on('weberror', (failure) => errors.push(failure.error().stack ?? failure.error().message));
			await keel.signIn(context);
			await use((pattern) => tolerated.push(pattern));
			expect(errors.filter((error) => !tolerated.some((pattern) => pattern.test(error)))).toEqual([]);
		},
		{ auto: true },
	],
});

/** Fails on any serious finding of axe, and if the page can scroll sideways. */
export async function accessible(page: Page) {
	const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
	const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
	expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
		[],
	);
	await upright(page);
}

export async function upright(page: Page) {
	await expect
		.poll(() => page.evaluate(() => document.documentElement.scrollWidth - innerWidth))
		.toBeLessThanOrEqual(0);
}
