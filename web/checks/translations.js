import { failing, sources } from './sources.js';

const call = /(?<![\w.$])t\(\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(?=\S))/g;
const blanks = (text) => [...new Set(text.match(/\{\w+\}/g))].sort().join();

const textOf = (single, double) => (single ?? double)?.replace(/\\(['"])/g, '$1');

/** Checks the translations, and puts each beside its English as t() wants it. */
export function translations() {
	const chinese = new Map();
	const both = (whole, single, double) => {
		const english = textOf(single, double);
		return chinese.has(english) ? `t(${JSON.stringify(`${english}\0${chinese.get(english)}`)}` : whole;
	};
	return {
		...failing('translations', (root) => check(root, chinese)),
		enforce: 'post',
		transform: {
			filter: { id: { include: /\.(ts|svelte)$/, exclude: /node_modules/ } },
			handler: (code) => code.replace(call, both),
		},
	};
}

/** Every text has one Chinese form with the same blanks, and no Chinese is left over. */
function* check(root, chinese) {
	for (const { name, text } of sources(root, /zh[\\/].*\.json$/)) {
		for (const [english, translated] of Object.entries(JSON.parse(text))) {
			if ((chinese.get(english) ?? translated) !== translated) {
				yield `${name}: "${english}" is "${chinese.get(english)}" in another file`;
			}
			if (blanks(english) !== blanks(translated)) yield `${name}: "${english}" has other blanks in Chinese`;
			chinese.set(english, translated);
		}
	}
	const unused = new Set(chinese.keys());
	for (const { name, text } of sources(root, /(?<!lang\.svelte|\.d)\.(ts|svelte)$/)) {
		for (const [, single, double] of text.matchAll(call)) {
			const english = textOf(single, double);
			if (english === undefined) yield `${name}: t() takes a literal`;
			else if (!chinese.has(english)) yield `${name}: no Chinese for "${english}"`;
			unused.delete(english);
		}
	}
	for (const english of unused) yield `nothing uses the translation of "${english}"`;
}
