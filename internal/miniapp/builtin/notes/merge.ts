// Joins two edits of one text without losing what either wrote. The server and the page both use it.

/** Turns one text into another, by putting `text` in place of all from `start` to `end`. */
export interface Change {
	start: number;
	end: number;
	text: string;
}

export function change(from: string, to: string): Change {
	const shorter = Math.min(from.length, to.length);
	let [head, tail] = [0, 0];
	while (head < shorter && from[head] === to[head]) head++;
	if (splitsPair(from, head)) head--;
	while (tail < shorter - head && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
	if (splitsPair(from, from.length - tail)) tail--;
	return { start: head, end: from.length - tail, text: to.slice(head, to.length - tail) };
}

/** Where the two have changed the same place, both versions of those lines are kept, with mine first. */
export function merge(base: string, mine: string, theirs: string): string {
	if (mine === base || mine === theirs) return theirs;
	if (theirs === base) return mine;
	const [a, b] = [change(base, mine), change(base, theirs)];
	// A save whose answer was lost is sent again, with what has been typed since.
	if (a.start === b.start && a.end === b.end && b.text && a.text.startsWith(b.text)) return mine;
	if (a.end <= b.start) return mine.slice(0, a.start + a.text.length) + theirs.slice(a.end);
	if (b.end <= a.start) return theirs.slice(0, b.start + b.text.length) + mine.slice(b.end);

	const start = base.slice(0, Math.min(a.start, b.start)).lastIndexOf('\n') + 1;
	const rest = /\n.*/s.exec(base.slice(Math.max(a.end, b.end)))?.[0] ?? '';
	return `${mine.slice(0, mine.length - rest.length)}\n${theirs.slice(start)}`;
}

/** Tells whether a position is inside a character, such as an emoji, that takes two units. */
const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;
