// The job that turns audio into words, and words into minutes. Each step reads its task from the database and stores
// its result in one transaction, so a crash costs at most the one request that was under way.
import { db, schedule, transcribe } from 'keel';
import { audio } from './meetings';
import { extendMinutes } from './minutes';

/** The seconds to wait after each failure in a row. After the last, it is left to the user. */
const pauses = [5, 30, 120, 600, 3600];

/** A job may take 30 minutes, so a longer backlog goes on in the next. */
const shift = 10 * 60_000;

interface Due {
	id: number;
	due_at: number;
	failures: number;
	skip_gaps: 0 | 1;
	needs_minutes: 0 | 1;
}

const next = () =>
	db.get<Due>(`SELECT id, due_at, failures, skip_gaps, finished AND stale AS needs_minutes FROM meetings
		WHERE due_at IS NOT NULL AND removed_at IS NULL ORDER BY due_at LIMIT 1`);

/** Has the job run when there is next something to do. */
export async function wake() {
	const meeting = next();
	if (meeting) await schedule('work', new Date(meeting.due_at));
}

export async function work() {
	const end = Date.now() + shift;
	for (let meeting = next(); meeting && meeting.due_at <= Date.now() && Date.now() < end; meeting = next()) {
		try {
			const segment = meeting.skip_gaps ? undefined : waiting(meeting.id);
			const idle = !segment && !meeting.needs_minutes;
			if (segment) await hear(meeting.id, segment);
			else if (!idle) await extendMinutes(meeting.id);
			// It goes to the back of the queue, so a long meeting holds up no other.
			db.run(
				'UPDATE meetings SET failures = 0, error = NULL, due_at = ? WHERE id = ?',
				idle ? null : Date.now(),
				meeting.id,
			);
		} catch (error) {
			const pause = pauses[meeting.failures];
			// What the user asked for meanwhile, such as to finish, is still due.
			db.run(
				'UPDATE meetings SET failures = failures + 1, error = ?, due_at = iif(due_at = ?, ?, due_at) WHERE id = ?',
				...[(error as Error).message, meeting.due_at, pause && Date.now() + pause * 1000, meeting.id],
			);
		}
	}
	await wake();
}

/** Picks a segment to transcribe. Those that have failed come last, so a bad one holds up no other. */
function waiting(meeting: number) {
	const sql = 'SELECT id FROM segments WHERE meeting = ? AND text IS NULL ORDER BY failures, take, position LIMIT 1';
	return db.get<{ id: number }>(sql, meeting)?.id;
}

async function hear(meeting: number, segment: number) {
	try {
		const text = (await transcribe(audio(segment).audio)).trim();
		db.run('UPDATE segments SET text = ?, audio = NULL WHERE id = ?', text, segment);
		if (text) db.run("UPDATE meetings SET stale = 1, covered = 0, draft = '' WHERE id = ?", meeting);
	} catch (error) {
		db.run('UPDATE segments SET failures = failures + 1 WHERE id = ?', segment);
		throw error;
	}
}
