import type { TokenizerExtension } from 'marked';

export interface Formula {
	type: 'formula';
	raw: string;
	text: string;
	display: boolean;
}

// One that is still arriving runs to the end, or its lines would be taken for Markdown meanwhile.
const block =
	/^ {0,3}(?:\$\$((?:(?!\$\$)[^])+?)\$\$|\\\[((?:(?!\\\])[^])+?)\\\]) *(?:\n|$)|^ {0,3}(?:\$\$|\\\[) *\n((?:(?!\$\$|\\\]|\n\n)[^])*)$/;
// Brackets that hold only words or numbers are Markdown's escapes, as in \[1\].
const display = /^\$\$(?!\$)([^]+?)\$\$|^\\\[(?![\p{L}\p{N} ,]*\\\])([^]+?)\\\]/u;
// A dollar with a space on its inner side, or a closing one before a digit or letter, is money or a variable.
const inline = /^\\\(([^]+?)\\\)|^\$(?![\s$])((?:\\.|[^\\$\n`])+?)(?<!\s)\$(?![\w{])/;

function formula(pattern: RegExp, source: string, display: boolean): Formula | undefined {
	const match = pattern.exec(source);
	return match ? { type: 'formula', raw: match[0], text: match.slice(1).join('').trim(), display } : undefined;
}

/** Finds TeX between $, $$, \( \) and \[ \]. */
export const formulas: TokenizerExtension[] = [
	{
		name: 'formula',
		level: 'block',
		// This is asked for each paragraph, so it looks no further than that.
		start(source) {
			const next = /\n\n|\n {0,3}(\$\$|\\\[) *\n/.exec(source);
			return next?.[1] ? next.index : undefined;
		},
		tokenizer: (source) => formula(block, source, true),
	},
	{
		name: 'formula',
		level: 'inline',
		// This is asked for each run of text, so it stops at other markup too, where that run ends anyway.
		start: (source) => /[$*[]|\\[([]|(?<=[^`])`/.exec(source)?.index,
		tokenizer: (source) => formula(display, source, true) ?? formula(inline, source, false),
	},
];
