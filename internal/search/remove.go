package search

import (
	"keel/internal/journal"
	"keel/internal/store"
)

// Project takes out of the index what an event forbids it to have, in that event's transaction.
// What an event allows again is left for the next catching up.
func Project(tx *store.Tx, session string, event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Changed:
		if body.Trashed != nil && *body.Trashed || body.Retention != nil && !body.Retention.InSearch() {
			Farewell(tx, session)
		}
	case journal.Retained:
		if body.Retention.InSearch() {
			rewind(tx, session, event.Run)
		} else {
			remove(tx, session, `run = $3`, event.Run)
		}
	case journal.Erased:
		remove(tx, session, `run = $3`, event.Run)
	}
}

// Farewell takes a whole session out of the index.
func Farewell(tx *store.Tx, session string) {
	remove(tx, session, `seq > $3`, 0)
	tx.Exec(`DELETE FROM search_sessions WHERE session_id = $1`, session)
}

// rewind has a session indexed again from a run that was passed over. The later
// entries must go, since that run needs the positions before theirs.
func rewind(tx *store.Tx, session string, run int) {
	var start int64
	if tx.Find([]any{&start}, `SELECT first_seq FROM runs JOIN search_sessions i USING (session_id)
		WHERE session_id = $1 AND number = $2 AND through >= first_seq
		AND NOT EXISTS (SELECT 1 FROM search_entries e WHERE `+inSlot+` AND run = $2)`, session, run) {
		remove(tx, session, `seq >= $3`, start)
		tx.Exec(`UPDATE search_sessions SET through = $2 WHERE session_id = $1`, session, start-1)
	}
}

// inSlot is true of the entries, as e, of a row of search_sessions, as i.
const inSlot = `e.id >= i.slot << ` + slotShift + ` AND e.id < (i.slot + 1) << ` + slotShift

// remove deletes those of a session's entries that meet a condition, with their terms and vectors.
func remove(tx *store.Tx, session, condition string, arg any) {
	var slot int64
	if !tx.Find([]any{&slot}, `SELECT slot FROM search_sessions WHERE session_id = $1`, session) {
		return
	}
	first, last := span(slot)
	chosen := ` FROM search_entries WHERE id BETWEEN $1 AND $2 AND ` + condition
	tx.Exec(`DELETE FROM search_terms WHERE rowid IN (SELECT id`+chosen+`)`, first, last, arg)
	tx.Exec(`UPDATE search_state SET entries = entries - $1`, tx.Exec(`DELETE`+chosen, first, last, arg))
}
