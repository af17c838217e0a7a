import postcss from 'postcss';
import { failing, sources } from './sources.js';

const home = /theme[\\/]tokens\.css$/;
const literalColour = /#[\da-f]{3,8}\b|\b(rgba?|hsla?|hwb|(ok)?l(ab|ch))\(/i;
const takesColour = /^(background|fill|stroke|border(-\w+)?|outline|(box|text)-shadow|(.*-)?color)$/;
const notColours =
	/^(none|transparent|currentcolor|inherit|unset|solid|dashed|dotted|inset|in|to|srgb|oklab|top|right|bottom|left|center|no-repeat|(padding|content)-box|collapse|separate)$/i;

/** Every colour and type size is a token, and every theme declares all of them. */
export const tokens = () =>
	failing('tokens', function* (root) {
		const files = sources(root, /\.(css|svelte)$/);
		const sheet = postcss.parse(files.find((file) => home.test(file.name)).text);
		yield* unevenThemes(sheet);
		const declared = new Set();
		sheet.walkDecls(({ prop }) => void declared.add(prop));
		for (const { name, text } of files) {
			for (const [, token] of text.matchAll(/var\((--[\w-]+)[,)]/g)) {
				const local = new RegExp(`${token}\\s*[:=]`).test(text) || token.startsWith('--bits-');
				if (!declared.has(token) && !local) yield `${name}: ${token} is not declared in tokens.css`;
			}
			if (!home.test(name)) yield* literals(name, name.endsWith('.css') ? text : stylesOf(text));
		}
	});

function stylesOf(component) {
	const inline = [...component.matchAll(/style:([\w-]+)="([^"{]*)"|style="([^"{]*)"/g)];
	const block = /<style>(.*)<\/style>/s.exec(component)?.[1] ?? '';
	return block + inline.map(([, prop, value, all]) => `a { ${all ?? `${prop}: ${value}`} }`).join('\n');
}

function* unevenThemes(sheet) {
	const themes = sheet.nodes.filter((rule) => /^\[data-theme=/.test(rule.selector));
	const names = (theme) => theme.nodes.flatMap((node) => node.prop ?? []);
	for (const token of new Set(themes.flatMap(names))) {
		for (const theme of themes) if (!names(theme).includes(token)) yield `${theme.selector} lacks ${token}`;
	}
}

function literals(name, css) {
	const faults = [];
	postcss.parse(css).walkDecls(({ prop, value }) => {
		const words = value.replace(/--[\w-]+|[\w-]+\(|[\d.]+[a-z%]*/g, ' ').match(/[a-z][a-z-]+/gi) ?? [];
		const colour = literalColour.test(value) || (takesColour.test(prop) && words.some((w) => !notColours.test(w)));
		const size = /^font(-size)?$/.test(prop) && !/var\(--type-|^inherit$/.test(value);
		if (colour || size) faults.push(`${name}: "${prop}: ${value}" must come from a token`);
	});
	return faults;
}
