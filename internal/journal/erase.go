package journal

import (
	"encoding/json"

	"keel/internal/store"
)

// Erased says that the user deleted its run. Appending it is the one exception to
// appending: the run's events become [Blank], and so does all that was made from them.
type Erased struct{}

// Blank keeps the place of an event that is no more.
type Blank struct{}

func (Erased) eventType() string { return "erased" }
func (Blank) eventType() string  { return "blank" }

// erase blanks a run, with every later summary and every title that a model wrote since.
// The features have been told by now, so each of them still saw what is going.
func erase(tx *store.Tx, session string, notice Event) {
	var first int64
	if !tx.Find([]any{&first}, `SELECT first_seq FROM runs WHERE session_id = $1 AND number = $2`, session, notice.Run) {
		return // A fork is copying the notice.
	}
	disown(tx, session, notice.Run)
	const since = ` FROM events WHERE session_id = $1 AND seq >= $2 AND seq < $3 AND `
	release(tx, `session_id = $1 AND seq IN (SELECT seq`+since+`(run = $4 OR type = 'aside'))`, session, first, notice.Seq, notice.Run)
	tx.Exec(`DELETE FROM waits WHERE session_id = $1 AND seq IN (SELECT seq`+since+`run = $4)`, session, first, notice.Seq, notice.Run)
	tx.Exec(`UPDATE events SET type = 'blank', body = '{}' WHERE session_id = $1 AND seq IN (SELECT seq`+since+
		`(run = $4 OR type IN ('compacted', 'snapshot') OR type = 'changed' AND body LIKE '%"guessed":true%'))`, session, first, notice.Seq, notice.Run)
	tx.Exec(`DELETE FROM runs WHERE session_id = $1 AND number = $2`, session, notice.Run)

	titled := bodyIn[Changed](tx, lastTitle, session)
	opened := bodyIn[Input](tx, `type = 'input' ORDER BY seq`, session)
	tx.Exec(`UPDATE sessions SET title = COALESCE($2, ''), opening = $3 WHERE id = $1`, session, titled.Title, opening(opened.Text))
	refreshWords(tx, session)
}

// bodyIn returns the body of the first event that a condition finds, or else an empty one.
func bodyIn[B Body](tx *store.Tx, condition, session string) (body B) {
	var data []byte
	tx.Find([]any{&data}, `SELECT body FROM events WHERE session_id = $1 AND `+condition+` LIMIT 1`, session)
	_ = json.Unmarshal(data, &body) // A damaged event must not keep another from being erased.
	return body
}

// Delete removes a session with all its events. It reports whether that was
// the last session of its family.
func (j *Journal) Delete(session, family string) (last bool, err error) {
	err = j.db.Write(func(tx *store.Tx) error {
		for _, farewell := range j.Farewells {
			farewell(tx, session)
		}
		disown(tx, session, 0)
		release(tx, `session_id = $1`, session)
		tx.Exec(`DELETE FROM events WHERE session_id = $1`, session)
		tx.Exec(`DELETE FROM inputs WHERE session_id = $1`, session)
		tx.Exec(`DELETE FROM runs WHERE session_id = $1`, session)
		tx.Exec(`DELETE FROM waits WHERE session_id = $1`, session)
		tx.Exec(`DELETE FROM rules WHERE level = 'session' AND owner = $1`, session)
		tx.Exec(`DELETE FROM sessions WHERE id = $1`, session)
		if tx.Get(&last, `SELECT NOT EXISTS (SELECT 1 FROM sessions WHERE family = $1)`, family); last {
			tx.Erasing(FilesDir + "/" + family)
		}
		return nil
	})
	if err == nil {
		j.feeds.drop(session)
		j.relay(bulletin{Session: session, Deleted: true})
	}
	return last, err
}
