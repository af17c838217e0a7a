import { failing, sources } from './sources.js';

const call = /(?<![\w.$])t\(\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(?=\S))/g;
const blanks = (text) => [...new Set(text.match(/\{\w+\}/g))].sort().join();

/** Every text has one Chinese form with the same blanks, and no Chinese is left over. */
export const translations = () =>
	failing('translations', function* (root) {
		const chinese = new Map();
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
				const english = (single ?? double)?.replace(/\\(['"])/g, '$1');
				if (english === undefined) yield `${name}: t() takes a literal`;
				else if (!chinese.has(english)) yield `${name}: no Chinese for "${english}"`;
				unused.delete(english);
			}
		}
		for (const english of unused) yield `nothing uses the translation of "${english}"`;
	});
