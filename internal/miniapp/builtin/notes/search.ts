import { db } from 'keel';
import { heading, type Listing } from './types';

interface Found {
	id: number;
	pinned: number;
	updated_at: number;
	title: string;
	opening: string;
	around: string | null;
}

/** Finds the notes that hold every word of a query, as it is written: nothing in it is an operator. */
export function search({ query = '', removed = false, offset = 0, limit = 20 }): Listing {
	const words = query.split(/\s+/).filter(Boolean);
	const conditions = ['(removed_at IS NOT NULL) = ?', ...words.map((word) => (indexed(word) ? byIndex : byReading))];
	const values = [removed, ...words.flatMap((word) => (indexed(word) ? [phrase(word), like(word)] : like(word)))];
	const matching = `FROM notes WHERE ${conditions.join(' AND ')}`;
	const found = db.all<Found>(
		`SELECT id, pinned, updated_at, title, substr(text, 1, 200) AS opening,
			substr(text, nullif(max(instr(lower(text), lower(?)) - 20, 1), 1), 140) AS around
		${matching} ORDER BY pinned DESC, updated_at DESC, id DESC LIMIT ? OFFSET ?`,
		words[0] ?? '',
		...values,
		limit,
		offset,
	);
	const notes = found.map(entry);
	// Counting could read every note again.
	if (!offset && notes.length < limit) return { notes, total: notes.length };
	return { notes, total: db.get<{ n: number }>(`SELECT count(*) AS n ${matching}`, ...values)?.n ?? 0 };
}

// An index of trigrams cannot find a shorter word, as most Chinese ones are.
const indexed = (word: string) => [...word].length >= 3;
const byIndex = `id IN (SELECT rowid FROM words WHERE words MATCH ?
	UNION SELECT id FROM long_notes WHERE text LIKE ? ESCAPE '\\')`;
const byReading = "title || ' ' || text LIKE ? ESCAPE '\\'";
const phrase = (word: string) => `"${word.replaceAll('"', '""')}"`;
const like = (word: string) => `%${word.replace(/[\\%_]/g, '\\$&')}%`;

/** Markdown's signs for a heading, an item of a list, a quotation and bold. */
const marks = /^ *(#+|[-*>]) |\*\*/gm;

function entry({ id, pinned, updated_at, title, opening, around }: Found) {
	const name = heading({ title, text: opening });
	const rest = title.trim() ? opening : opening.slice(opening.indexOf(name) + name.length);
	const excerpt = (around ? `…${around}` : rest).replace(marks, '').replace(/\s+/g, ' ').trim();
	return { id, title: name, excerpt, pinned: !!pinned, updated: new Date(updated_at).toISOString() };
}
