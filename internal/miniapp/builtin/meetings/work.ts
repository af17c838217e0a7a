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
			await step(meeting);
		} catch (error) {
			postpone(meeting, (error as Error).message);
		}
	}
	await wake();
}

async function step({ id, skip_gaps, needs_minutes }: Due) {
	const segment = skip_gaps ? undefined : waiting(id);
	if (segment) await hear(id, segment);
	else if (needs_minutes) await extendMinutes(id);
	// It goes to the back of the queue, so a long meeting holds up no other.
	const due = segment || needs_minutes ? Date.now() : null;
	db.run('UPDATE meetings SET failures = 0, error = NULL, due_at = ? WHERE id = ?', due, id);
}

function postpone({ id, due_at, failures }: Due, error: string) {
	const pause = pauses[failures];
	db.run('UPDATE meetings SET failures = failures + 1, error = ? WHERE id = ?', error, id);
	// What came meanwhile, such as a segment or a retry, is still due.
	db.run('UPDATE meetings SET due_at = ? WHERE id = ? AND due_at = ?', pause && Date.now() + pause * 1000, id, due_at);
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
