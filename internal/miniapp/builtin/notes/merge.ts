// Joins two edits of one text without losing what either wrote. The server and the page both use it.

/** Turns one text into another, by putting `text` in place of all from `start` to `end`. */
export interface Change {
	start: number;
	end: number;
	text: string;
}

export function change(from: string, to: string): Change {
	const shorter = Math.min(from.length, to.length);
	let head = reach(shorter, (start, end) => from.slice(start, end) === to.slice(start, end));
	if (splitsPair(from, head)) head--;
	const back = (text: string, start: number, end: number) => text.slice(text.length - end, text.length - start);
	let tail = reach(shorter - head, (start, end) => back(from, start, end) === back(to, start, end));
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

/** Finds how far two texts agree, in ever shorter strides: QuickJS is slow to go letter by letter. */
function reach(most: number, agree: (start: number, end: number) => boolean) {
	let at = 0;
	for (const stride of [1000, 1]) while (at + stride <= most && agree(at, at + stride)) at += stride;
	return at;
}

/** Tells whether a position is inside a character, such as an emoji, that takes two units. */
const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;
