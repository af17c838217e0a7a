package team

import (
	"keel/internal/journal"
	"keel/internal/store"
)

// The sources of the inputs that pass within a team.
const (
	fromLeader  = string(journal.Leader)
	fromWorkers = "workers"
)

// Project keeps errands and reports in step with the events. An errand begins with its input, becomes a report with
// its end, and that is struck off with the input that brings it. So at any moment each is in exactly one place.
func (t *Teams) Project(tx *store.Tx, session string, event journal.Event) {
	if !t.roll.has(session) {
		return
	}
	switch body := event.Body.(type) {
	case journal.Input:
		enter(tx, session, event.Run, body)
	case journal.Wait:
		var project string
		if !tx.Find([]any{&project}, `SELECT project_id FROM errands WHERE session_id = $1 AND run = $2`, session, event.Run) {
			return
		}
		var chat string
		if tx.Find([]any{&chat}, selectChat, project) {
			t.Chats.Divert(tx, journal.RunID{Session: session, Number: event.Run}, chat)
		}
	case journal.Ended:
		conclude(tx, session, event.Run, body.Status)
		t.attend(tx, session)
	case journal.Changed:
		if body.Trashed != nil && *body.Trashed {
			tx.Exec(`DELETE FROM workers WHERE session_id = $1`, session)
			t.attend(tx, session)
		}
	}
}

// selectChat finds the chat in which a project's leader was last talked to, if one still is.
const selectChat = `SELECT key FROM chats JOIN leaders USING (session_id) WHERE project_id = $1 ORDER BY sent_at DESC LIMIT 1`

func enter(tx *store.Tx, session string, run int, input journal.Input) {
	switch {
	case input.ByAgent && input.Source == fromLeader:
		tx.Exec(`INSERT INTO errands (session_id, run, project_id, worker, card)
			SELECT session_id, $2, project_id, name, card FROM workers WHERE session_id = $1 ON CONFLICT DO NOTHING`, session, run)
	case !input.ByAgent && input.Relayed == nil:
		tx.Exec(`UPDATE leaders SET rounds = 0, counted = 0 WHERE session_id = $1 AND rounds > 0`, session)
	}
	for _, report := range input.Reports {
		tx.Exec(`DELETE FROM reports WHERE session_id || '-' || run = $1 AND status = $2`, report.RunID, string(report.Status))
	}
}

// everyRun stands for all of a session's.
const everyRun = 0

// conclude turns errands into reports. A notice of their silence that has not gone out is no longer news.
func conclude(tx *store.Tx, session string, run int, status journal.Status) {
	const its = `WHERE session_id = $1 AND (run = $2 OR $2 = 0)`
	tx.Exec(`INSERT INTO reports (session_id, run, project_id, worker, card, status) SELECT session_id, run, project_id, worker, card, $3 FROM errands `+its, session, run, string(status))
	tx.Exec(`DELETE FROM errands `+its, session, run)
	tx.Exec(`DELETE FROM reports `+its+` AND status = 'running'`, session, run)
}

// Farewell reports the errands of a worker that is being deleted, and sees that a leader that is gets a successor.
func (t *Teams) Farewell(tx *store.Tx, session string) {
	if t.roll.has(session) {
		conclude(tx, session, everyRun, journal.Stopped)
		t.attend(tx, session)
	}
}

// attend sends the courier to the team that a session leads, or has a report for.
func (t *Teams) attend(tx *store.Tx, session string) {
	var project string
	if tx.Find([]any{&project}, `SELECT project_id FROM reports WHERE session_id = $1 UNION ALL SELECT id FROM projects WHERE leader = $1`, session) {
		t.courier.send(project)
	}
}

// Observe takes note of an event that has reached the disk.
func (t *Teams) Observe(session string, event journal.Event) {
	switch event.Body.(type) {
	case journal.Started, journal.Answer:
		if t.roll.has(session) {
			t.Changed()
			t.watch.arm()
		}
	case journal.Changed, journal.Wait, journal.Halted, journal.Ended:
		if t.roll.has(session) {
			t.Changed()
		}
	}
}
