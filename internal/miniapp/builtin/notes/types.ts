/** The most characters in a note. */
export const longest = 500_000;

export interface Content {
	title: string;
	text: string;
}

export interface Note extends Content {
	id: number;
	pinned: 0 | 1;
	updated_at: number;
	removed_at: number | null;
	session: string | null;
}

export interface Listing {
	notes: { id: number; title: string; excerpt: string; pinned: boolean; updated: string }[];
	total: number;
}

/** Is a note's title, or else its first line. */
export function heading({ title, text }: Content) {
	return title.trim() || (/[^\s#].{0,59}/u.exec(text)?.[0] ?? '');
}
