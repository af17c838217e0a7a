// Markdown becomes tokens here, and never HTML: the page draws the tokens itself.
import { Lexer, Marked, type Links, type MarkedToken, type Token, type TokenizerExtension, type Tokens } from 'marked';
import cjkFriendly from 'marked-cjk-friendly';
import { formulas, type Formula } from './formulas';

export type Node = MarkedToken | Formula;

/** Narrows marked's open type to the tokens that this lexer makes. */
export const nodes = (tokens: Token[] = []) => tokens as Node[];

/** A table's cell has no other way to break a line. */
const lineBreak: TokenizerExtension = {
	name: 'lineBreak',
	level: 'inline',
	tokenizer(source) {
		const raw = /^<br\s?\/?>/i.exec(source)?.[0];
		return raw ? { type: 'br', raw } : undefined;
	},
};

const nothing = () => undefined;
const { defaults } = new Marked(cjkFriendly(), {
	extensions: [...formulas, lineBreak],
	tokenizer: {
		// So HTML is text like any other.
		html: nothing,
		tag: nothing,
		// A single tilde means "about" or "to" far more often than it strikes out. False leaves the rest to marked.
		del: (source) => (source.startsWith('~~') ? false : undefined),
		// A footnote with no space in it would pass for the address of a link, and be lost.
		def: (source) => (source.startsWith('[^') ? undefined : false),
	},
});

function lex(text: string, links: Links): Node[] {
	const lexer = new Lexer(defaults);
	lexer.tokens.links = links;
	try {
		return nodes(lexer.lex(text)).filter((token) => token.type !== 'space');
	} catch {
		// It is nested deeper than the stack.
		return [{ type: 'code', raw: text, text }];
	}
}

/** Returns a lexer for a text that grows. A block that is finished is lexed no more, and stays the same object. */
export function growingLexer() {
	let settled = '';
	let finished: Node[] = [];
	let open: Node[] = [];
	let links: Links = Object.create(null);

	return (written: string, streaming: boolean): Node[] => {
		const text = written.replace(/\r\n?/g, '\n');
		// A link may be defined after its use.
		const definesLinks = !streaming && [...finished, ...open].some((token) => token.type === 'def');
		if (definesLinks || !text.startsWith(settled)) [settled, finished, open, links] = ['', [], [], Object.create(null)];

		const rest = text.slice(settled.length);
		const known: Links = Object.assign(Object.create(null), links);
		open = lex(rest, known).map((token, i) => keep(open[i], token));

		// Until its first line is whole, the last block may yet turn out to be part of the one before.
		const last = open.at(-1);
		const start = last && open.length > 1 ? rest.lastIndexOf(last.raw.trimEnd()) : -1;
		if (streaming && start > 0 && rest.includes('\n', start)) {
			const done = open.slice(0, -1);
			for (const token of done) if (token.type === 'def') links[token.tag] = token;
			[settled, finished, open] = [settled + rest.slice(0, start), [...finished, ...done], open.slice(-1)];
		}
		return [...finished, ...open];
	};
}

/** Returns a token with as much as can be of the one that was in its place, which then is not drawn again. */
function keep(old: Node | undefined, token: Node): Node {
	if (old?.type === token.type && old.raw === token.raw) return old;
	if (old?.type === 'list' && token.type === 'list' && old.loose === token.loose) {
		token.items = token.items.map((item, i) => keep(old.items[i], item) as Tokens.ListItem);
	} else if (old?.type === 'table' && token.type === 'table') {
		token.rows = token.rows.map((row, i) => (i < old.rows.length - 1 ? (old.rows[i] ?? row) : row));
	} else if (old?.type === token.type && 'tokens' in old && 'tokens' in token) {
		token.tokens = token.tokens && nodes(token.tokens).map((inner, i) => keep(nodes(old.tokens)[i], inner));
	}
	return token;
}

/** Replaces character references such as &amp;. */
export function unescaped(text: string): string {
	return text.replace(
		/&#?\w{1,32};/g,
		(reference) => new DOMParser().parseFromString(`<p>${reference}`, 'text/html').body.textContent,
	);
}
