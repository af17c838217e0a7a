// The notes in the database. Their lines end in \n, as those of a textarea do.
import { db, language, Refusal } from 'keel';
import { longest, type Content, type Note } from './types';

const keptFor = 30 * 24 * 3600_000;

export const t = (en: string, zh: string) => (language() === 'zh' ? zh : en);

export function get(id: number): Note {
	const note = db.get<Note>('SELECT * FROM notes WHERE id = ?', id);
	if (!note) throw new Refusal(t(`There is no note ${id}.`, `没有编号为 ${id} 的笔记。`), 404);
	return note;
}

export function add(content: Content, session?: string) {
	const { title, text } = clean(content);
	const sql = 'INSERT INTO notes (title, text, session, updated_at) VALUES (?, ?, ?, ?)';
	return get(db.run(sql, title, text, session, Date.now()).id);
}

export function write(id: number, content: Content) {
	const { title, text } = clean(content);
	const sql = 'UPDATE notes SET title = ?, text = ?, updated_at = ? WHERE id = ? AND (title, text) != (?, ?)';
	db.run(sql, title, text, Date.now(), id, title, text);
	return get(id);
}

export function pin(id: number, pinned: boolean) {
	db.run('UPDATE notes SET pinned = ? WHERE id = ?', pinned, id);
}

export function remove(id: number, undo: boolean) {
	db.run('UPDATE notes SET removed_at = ? WHERE id = ?', undo ? null : Date.now(), id);
	db.run('DELETE FROM notes WHERE removed_at < ?', Date.now() - keptFor);
	return get(id);
}

/** Deletes a note for good, if it is removed already or has nothing in it. */
export function erase(id: number) {
	db.run("DELETE FROM notes WHERE id = ? AND (removed_at OR title || text = '')", id);
}

function clean({ title, text }: Content): Content {
	if (text.length > longest || title.length > 500) {
		throw new Refusal(
			t('A note holds up to 500,000 characters, and its title 500.', '笔记最多 50 万字，标题最多 500 字。'),
			413,
		);
	}
	return { title: title.replace(/[\r\n]+/g, ' '), text: text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') };
}
