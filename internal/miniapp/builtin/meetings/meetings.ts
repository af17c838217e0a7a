// The meetings in the database. Whatever gives the job something to do sets due_at.
import { db, language, Refusal, type Bytes } from 'keel';
import type { Listing, Meeting, Segment, Summary } from './types';

const keptFor = 30 * 24 * 3600_000;

const summary = `id, title, started_at, CASE
	WHEN error IS NOT NULL THEN 'failed'
	WHEN NOT finished THEN 'unfinished'
	WHEN NOT skip_gaps AND EXISTS (SELECT 1 FROM segments WHERE meeting = meetings.id AND text IS NULL) THEN 'transcribing'
	WHEN stale THEN 'writing'
	ELSE 'done' END AS status`;

export const t = (en: string, zh: string) => (language() === 'zh' ? zh : en);

export function list({ containing = '', removed = false, offset = 0, limit = 20 }): Listing {
	const words = JSON.stringify(containing.split(/\s+/).filter(Boolean));
	const matching = `FROM meetings WHERE (removed_at IS NOT NULL) = ? AND NOT EXISTS (
		SELECT 1 FROM json_each(?) AS word WHERE NOT instr(lower(title || ' ' || minutes), lower(word.value))
		AND NOT EXISTS (SELECT 1 FROM segments WHERE meeting = meetings.id AND instr(lower(text), lower(word.value))))`;
	const page = `SELECT ${summary} ${matching} ORDER BY id DESC LIMIT ? OFFSET ?`;
	const meetings = db.all<Summary>(page, removed, words, limit, offset);
	// Counting would read every transcript again.
	if (!offset && meetings.length < limit) return { meetings, total: meetings.length };
	return { meetings, total: db.get<{ n: number }>(`SELECT count(*) AS n ${matching}`, removed, words)?.n ?? 0 };
}

export function get(id: number): Meeting {
	const sql = `SELECT ${summary}, finished, removed_at, due_at, error, minutes FROM meetings WHERE id = ?`;
	const meeting = db.get<Omit<Meeting, 'segments'>>(sql, id);
	if (!meeting) throw new Refusal(t(`There is no meeting ${id}.`, `没有编号为 ${id} 的会议。`), 404);
	const segments = db.all<Segment>('SELECT id, at, text FROM segments WHERE meeting = ? ORDER BY take, position', id);
	return { ...meeting, segments };
}

export function transcript({ segments }: Meeting) {
	return segments.flatMap(({ text }) => (text === '' ? [] : (text ?? '[not transcribed]'))).join('\n');
}

export function create(title = '') {
	return db.run('INSERT INTO meetings (title, started_at) VALUES (?, ?)', title.slice(0, 200), Date.now()).id;
}

export function rename(id: number, title: string) {
	db.run('UPDATE meetings SET title = ? WHERE id = ?', title.trim().slice(0, 200), id);
}

/** Stores a segment, unless it has come before. A new one reopens a finished meeting. */
export function addSegment(
	id: number,
	segment: { take: number; position: number; start: number; type: string; audio: Bytes },
) {
	const { take, position, start, type, audio } = segment;
	if (![take, position, start].every(Number.isFinite))
		throw new Refusal('A segment needs a take, an index and a start.');
	if (!audio.size) throw new Refusal(t('The recording is empty.', '录音是空的。'));
	const sql = `INSERT INTO segments (meeting, take, position, at, type, audio) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO NOTHING`;
	const { changes } = db.run(sql, get(id).id, take, position, Math.round(take + start * 1000), type, audio);
	if (changes) db.run('UPDATE meetings SET finished = 0, skip_gaps = 0, due_at = ? WHERE id = ?', Date.now(), id);
}

export function audio(segment: number) {
	const row = db.get<{ type: string; audio: Bytes }>(
		'SELECT type, audio FROM segments WHERE id = ? AND text IS NULL',
		segment,
	);
	if (!row) throw new Refusal(t('That audio is transcribed, and no longer kept.', '这段音频已转写，不再保留。'), 404);
	return row;
}

export function finish(id: number) {
	db.run('UPDATE meetings SET finished = 1, failures = 0, due_at = ? WHERE id = ?', Date.now(), id);
}

export function retry(id: number, skipGaps: boolean) {
	db.run(
		'UPDATE meetings SET failures = 0, error = NULL, skip_gaps = ?, due_at = ? WHERE id = ?',
		skipGaps,
		Date.now(),
		id,
	);
}

export function remove(id: number, removed: boolean) {
	db.run('UPDATE meetings SET removed_at = ? WHERE id = ?', removed ? Date.now() : null, id);
	db.run('DELETE FROM meetings WHERE removed_at < ?', Date.now() - keptFor);
}

/** Deletes a meeting for good, if it is removed already or has nothing in it. */
export function erase(id: number) {
	db.run(
		'DELETE FROM meetings WHERE id = ? AND (removed_at OR NOT EXISTS (SELECT 1 FROM segments WHERE meeting = ?))',
		id,
		id,
	);
}
