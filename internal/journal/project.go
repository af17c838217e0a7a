package journal

import "keel/internal/store"

// project brings the tables that follow from the events up to date with one.
func project(tx *store.Tx, session string, event Event) {
	hold(tx, session, event)
	switch body := event.Body.(type) {
	case Changed:
		tx.Exec(`UPDATE sessions SET title = COALESCE($2, title), model = COALESCE($3, model),
			thinking = COALESCE($4, thinking), archived = COALESCE($5, archived), mode = COALESCE($6, mode), pinned = COALESCE($7, pinned),
			trashed_at = CASE WHEN NOT $8 THEN 0 WHEN $8 AND trashed_at = 0 THEN $9 ELSE trashed_at END,
			retention = COALESCE($10, retention) WHERE id = $1`,
			session, body.Title, body.Model, body.Thinking, body.Archived, body.Mode, body.Pinned, body.Trashed, event.At.UnixMicro(), body.Retention)
		refreshWords(tx, session)
	case Input:
		tx.Exec(`UPDATE sessions SET active_at = CASE WHEN active_at < $2 THEN $2 ELSE active_at END,
			opening = COALESCE(NULLIF(opening, ''), $3), words = CASE opening WHEN '' THEN lower(title || ' ' || $3) ELSE words END WHERE id = $1`,
			session, event.At.UnixMicro(), opening(body.Text))
		if body.ID != "" {
			tx.Exec(`INSERT INTO inputs (session_id, id, seq) VALUES ($1, $2, $3)`, session, body.ID, event.Seq)
		}
		if !body.Steer {
			tx.Exec(`INSERT INTO runs (session_id, number, first_seq, retention) VALUES ($1, $2, $3, $4)`,
				session, event.Run, event.Seq, string(Stricter(body.Retention, Standard)))
		}
		if !body.Retention.InSearch() {
			refreshWords(tx, session)
		}
	case Reply:
		body.Charge.count(tx, event.At, body.Usage)
	case AsideDone:
		body.Charge.count(tx, event.At, body.Usage)
	case Receipt:
		if len(body.Changes)+len(body.Planned) > 0 {
			tx.Exec(`UPDATE runs SET wrote = TRUE WHERE session_id = $1 AND number = $2`, session, event.Run)
		}
	case Wait:
		tx.Exec(`INSERT INTO waits (id, code, session_id, seq, asked_at, expires_at, passed_up) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			body.ID, body.Code, session, event.Seq, event.At.UnixMicro(), body.ExpiresAt.UnixMicro(), body.PassedUp)
	case Answer:
		closeWait(tx, session, body.Decision)
		for _, rule := range body.Rules {
			rule.Insert(tx)
		}
	case Halted:
		closeWait(tx, session, Withdrawn)
	case Ended:
		tx.Exec(`UPDATE runs SET ended_seq = $3 WHERE session_id = $1 AND number = $2`, session, event.Run, event.Seq)
	case Undone:
		tx.Exec(`UPDATE runs SET undone_seq = CASE WHEN $4 THEN undone_seq ELSE $3 END, amended_seq = $3 WHERE session_id = $1 AND number = $2`,
			session, event.Run, event.Seq, body.Partial)
	case Retained:
		tx.Exec(`UPDATE runs SET retention = $4, amended_seq = CASE WHEN ended_seq IS NOT NULL THEN $3 ELSE amended_seq END WHERE session_id = $1 AND number = $2`,
			session, event.Run, event.Seq, string(body.Retention))
		refreshWords(tx, session)
	}
}
