package overview

import (
	"context"
	"time"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/store"
)

// Looks keeps how far the owner has looked: at Home, and at each conversation.
type Looks struct{ DB *store.DB }

// Seen returns when the owner last looked at Home or at a session, whichever is later.
func (l Looks) Seen(ctx context.Context, session string) (time.Time, error) {
	at, _, err := store.One(ctx, l.DB, store.Column[int64],
		`SELECT max(at) FROM (SELECT at FROM home_seen UNION ALL SELECT at FROM sessions_seen WHERE session_id = $1) AS looks`, session)
	return time.UnixMicro(at), err
}

// A Look says how much of Home the owner has seen.
type Look struct {
	At time.Time `json:"at" doc:"The \"at\" of the Home that they saw."`
}

// atHome never moves back, so a tab that is behind brings nothing up again. Nor does it hide what is yet to come.
func (l Looks) atHome(look Look) error {
	at := min(look.At.UnixMicro(), time.Now().UnixMicro())
	return l.DB.Exec(`UPDATE home_seen SET at = $1 WHERE at < $1`, at)
}

// atSession does nothing if the session is gone, as it may be by the time that its page reports.
func (l Looks) atSession(id string) error {
	return l.DB.Write(func(tx *store.Tx) error {
		see(tx, id)
		return nil
	})
}

// Project counts an imported conversation as seen, since nothing in it is news.
func (Looks) Project(tx *store.Tx, session string, event journal.Event) {
	if input, ok := event.Body.(journal.Input); ok && event.Run == 1 && input.Source == engine.Imported {
		see(tx, session)
	}
}

func see(tx *store.Tx, session string) {
	tx.Exec(`INSERT INTO sessions_seen (session_id, at) SELECT id, $2 FROM sessions WHERE id = $1
		ON CONFLICT (session_id) DO UPDATE SET at = $2`, session, time.Now().UnixMicro())
}
