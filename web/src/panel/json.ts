/** Indents JSON. Parsing and writing it again would round long numbers, and drop or reorder keys. */
export function indented(json: string): string {
	const deepest = 40;
	try {
		JSON.parse(json);
	} catch {
		return json;
	}
	let depth = 0;
	const newLine = () => `\n${'  '.repeat(Math.min(depth, deepest))}`;
	return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[[{]\s*[\]}]|[[\]{},:]|\s+/g, (token) => {
		if (token === '{' || token === '[') depth++;
		if (token === '}' || token === ']') depth--;
		if (token === '{' || token === '[' || token === ',') return token + newLine();
		if (token === '}' || token === ']') return newLine() + token;
		return token === ':' ? ': ' : token.trim();
	});
}
