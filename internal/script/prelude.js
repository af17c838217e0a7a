// All that a script has besides the language: tools, console, and keel, through which its process drives it.
{
	const { stringify } = JSON;
	const show = (value) => (typeof value === 'string' ? value : value instanceof Error ? String(value) : (stringify(value) ?? ''));
	const longestLog = 1 << 20;
	const awaited = new Map();
	let news = { calls: [], log: '' };
	let calls = 0;
	let logged = 0;

	const call = (name, args = {}) =>
		new Promise((resolve, reject) => {
			news.calls.push({ id: ++calls, name, arguments: stringify(args) });
			awaited.set(calls, { resolve, reject });
		});
	globalThis.tools = new Proxy({}, { get: (_, name) => (name === 'then' || name === 'toJSON' ? undefined : (args) => call(String(name), args)) });

	const log = (...values) => {
		if (logged >= longestLog) return;
		const line = values.map(show).join(' ').slice(0, longestLog - logged) + '\n';
		logged += line.length;
		news.log += line + (logged >= longestLog ? '[The rest of the log is left out.]\n' : '');
	};
	globalThis.console = { log, info: log, warn: log, error: log, debug: log };

	const keel = {
		follow(main) {
			main.then((value) => (news.returned = show(value))).catch((error) => {
				// What is thrown when memory runs out may be null, as there is no room for an error.
				const where = /:(\d+):\d+\)?$/m.exec(error?.stack ?? '');
				news.thrown = (show(error ?? 'InternalError: out of memory') || 'It threw nothing.') + (where && !error.ofCall ? ` (line ${where[1]})` : '');
			});
		},
		settle(id, text, failed) {
			const { resolve, reject } = awaited.get(id);
			awaited.delete(id);
			if (failed) reject(Object.defineProperty(new Error(text), 'ofCall', { value: true }));
			else resolve(text);
		},
		news() {
			const told = stringify(news);
			news = { calls: [], log: '' };
			return told;
		},
	};
	void Object.defineProperty(globalThis, 'keel', { value: Object.freeze(keel) });
}
