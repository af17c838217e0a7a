// A worker, so that no grammar and no size of file can hold up the page.
import hljs from 'highlight.js/lib/common';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import haskell from 'highlight.js/lib/languages/haskell';
import latex from 'highlight.js/lib/languages/latex';
import nginx from 'highlight.js/lib/languages/nginx';
import powershell from 'highlight.js/lib/languages/powershell';
import protobuf from 'highlight.js/lib/languages/protobuf';
import scala from 'highlight.js/lib/languages/scala';
import type { Job } from './highlight';

const more = { dart, dockerfile, elixir, haskell, latex, nginx, powershell, protobuf, scala };
for (const [name, grammar] of Object.entries(more)) hljs.registerLanguage(name, grammar);
hljs.registerAliases(['svelte', 'vue', 'htm'], { languageName: 'xml' });
hljs.registerAliases(['bashrc', 'zshrc', 'profile', 'env'], { languageName: 'bash' });
hljs.registerAliases(['jsonl', 'ipynb', 'webmanifest'], { languageName: 'json' });

/** The few tones that highlight.js's many scopes come to. */
const tones = Object.entries({
	keyword: /^(keyword|doctag|selector-tag|name|deletion|template-tag)$/,
	string: /^(string|regexp|addition|link|code)$/,
	number: /^(number|literal|symbol|bullet|attr|attribute|variable|template-variable|selector-\w+)$/,
	name: /^(title|section|built_in|type)$/,
	comment: /^(comment|quote|meta)$/,
	plain: /^subst$/,
});

function marksOf(html: string): string[] {
	const lines = [''];
	const open = ['plain'];
	for (const [piece, scope] of html.matchAll(/<span class="(?:hljs-)?([\w-]+)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
		const tone = open.at(-1) ?? 'plain';
		if (scope) open.push(tones.find(([, scopes]) => scopes.test(scope))?.[0] ?? tone);
		else if (piece === '</span>') open.pop();
		else if (piece === '\n') lines.push('');
		else lines[lines.length - 1] += `${piece.replace(/&[^;]+;/g, '&').length}${tone}`;
	}
	return lines;
}

addEventListener('message', ({ data: { text, language } }: MessageEvent<Job>) => {
	postMessage(
		hljs.getLanguage(language) ? marksOf(hljs.highlight(text, { language, ignoreIllegals: true }).value) : [],
	);
});
