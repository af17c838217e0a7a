// The tasks in the database. The badge always has the number of open ones.
import { badge, db, language, Refusal } from 'keel';
import type { Listing, State, Task } from './types';

const keptFor = 30 * 24 * 3600_000;

const order: Record<State, string> = {
	open: 'due NULLS LAST, id DESC',
	done: 'done_at DESC',
	removed: 'removed_at DESC',
};

export const t = (en: string, zh: string) => (language() === 'zh' ? zh : en);

export function list(state: State, { containing = '', offset = 0, limit = 50 }): Listing {
	const words = containing.split(/\s+/).filter(Boolean);
	const matching = `FROM tasks WHERE state = ?${' AND instr(lower(text), lower(?))'.repeat(words.length)}`;
	const page = `SELECT id, text, due, state ${matching} ORDER BY ${order[state]} LIMIT ? OFFSET ?`;
	return {
		tasks: db.all<Task>(page, state, ...words, limit, offset),
		total: db.get<{ n: number }>(`SELECT count(*) AS n ${matching}`, state, ...words)?.n ?? 0,
	};
}

export const find = (id: number) => db.get<Task>('SELECT id, text, due, state FROM tasks WHERE id = ?', id);

export function add(text: string, due = '') {
	return changed(db.run('INSERT INTO tasks (text, due) VALUES (?, ?)', line(text), day(due)).id);
}

export function edit(id: number, text?: string, due?: string) {
	if (text !== undefined) db.run('UPDATE tasks SET text = ? WHERE id = ?', line(text), id);
	if (due !== undefined) db.run('UPDATE tasks SET due = ? WHERE id = ?', day(due), id);
	return changed(id);
}

export function complete(id: number, done: boolean) {
	db.run('UPDATE tasks SET done_at = ? WHERE id = ?', done ? Date.now() : null, id);
	return changed(id);
}

export function remove(id: number, undo: boolean) {
	db.run('UPDATE tasks SET removed_at = ? WHERE id = ?', undo ? null : Date.now(), id);
	db.run("DELETE FROM tasks WHERE state = 'removed' AND removed_at < ?", Date.now() - keptFor);
	return changed(id);
}

function changed(id: number): Task {
	const task = find(id);
	if (!task) throw new Refusal(t(`There is no task ${id}.`, `没有编号为 ${id} 的待办。`), 404);
	const open = db.get<{ n: number }>("SELECT count(*) AS n FROM tasks WHERE state = 'open'")?.n ?? 0;
	badge(open > 999 ? '999+' : open);
	return task;
}

function line(text: string) {
	if (!text.trim()) throw new Refusal(t('A task needs some text.', '待办不能没有内容。'));
	return text.trim().replace(/\s+/g, ' ');
}

function day(due: string) {
	if (!due) return null;
	// SQLite turns February 30 into a day of March, so only a real day comes back as it went in.
	if (db.get('SELECT 1 WHERE date(?) = ?', due, due)) return due;
	throw new Refusal(t(`"${due}" is not a day. Write it as YYYY-MM-DD.`, `“${due}”不是有效日期，请写成 YYYY-MM-DD。`));
}
