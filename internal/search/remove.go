package search

import (
	"context"

	"keel/internal/journal"
	"keel/internal/store"
)

// sweptAtOnce is how many entries leave in one transaction. Each takes up to a millisecond, and turns wait meanwhile.
const sweptAtOnce = 50

// Project takes a turn that an event withholds or erases out of the index, in that event's transaction.
// A whole session is left for [Index.Sweep], and what an event allows again for the next catching up.
func Project(tx *store.Tx, session string, event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Changed:
		if body.Retention != nil && !body.Retention.InSearch() {
			tx.Erasing()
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

// unwanted is true of a row of search_sessions whose session is deleted or withheld. One in the trash may yet come back.
const unwanted = `NOT EXISTS (SELECT 1 FROM sessions WHERE sessions.id = session_id AND retention NOT IN ('not_searchable', 'turn_only'))`

// Sweep takes out the sessions that are deleted or withheld, as a part of purging. No search has shown them since.
func (x *Index) Sweep(ctx context.Context) error {
	sessions, err := store.All(ctx, x.DB, store.Column[string], `SELECT session_id FROM search_sessions WHERE `+unwanted)
	for len(sessions) > 0 && err == nil {
		var done int
		err = x.DB.Write(func(tx *store.Tx) error {
			done = 0
			for room := int64(sweptAtOnce); room > 0 && done < len(sessions); {
				removed, more := sweep(tx, sessions[done], room)
				if room -= max(removed, 1); !more {
					done++
				}
			}
			return nil
		})
		sessions = sessions[done:]
	}
	return err
}

// sweep takes out up to so many of a session's last entries, and moves its cursor back to match, since it may be wanted again.
func sweep(tx *store.Tx, session string, most int64) (removed int64, more bool) {
	var slot, from int64
	if !tx.Find([]any{&slot}, `SELECT slot FROM search_sessions WHERE session_id = $1 AND `+unwanted, session) {
		return 0, false
	}
	first, last := span(slot)
	if more = tx.Find([]any{&from}, `SELECT seq FROM search_entries WHERE id BETWEEN $1 AND $2 ORDER BY id DESC LIMIT 1 OFFSET $3`, first, last, most); more {
		tx.Exec(`UPDATE search_sessions SET through = $2 WHERE session_id = $1`, session, from)
	}
	if removed = remove(tx, session, `seq > $3`, from); !more {
		tx.Exec(`DELETE FROM search_sessions WHERE session_id = $1`, session)
	}
	return removed, more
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
func remove(tx *store.Tx, session, condition string, arg any) (removed int64) {
	var slot int64
	if !tx.Find([]any{&slot}, `SELECT slot FROM search_sessions WHERE session_id = $1`, session) {
		return 0
	}
	first, last := span(slot)
	chosen := ` FROM search_entries WHERE id BETWEEN $1 AND $2 AND ` + condition
	tx.Exec(`DELETE FROM search_terms WHERE rowid IN (SELECT id`+chosen+`)`, first, last, arg)
	removed = tx.Count(`DELETE`+chosen, first, last, arg)
	tx.Exec(`UPDATE search_state SET entries = entries - $1`, removed)
	return removed
}
