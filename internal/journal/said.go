package journal

import (
	"context"
	"slices"
	"time"

	"keel/internal/model"
	"keel/internal/store"
)

// A Said is a message as people read it: an input, or a final text of an answer.
type Said struct {
	Seq  int64
	Run  int
	At   time.Time
	Role model.Role
	Text string
	// Source is an input's. Relayed says that other work said it, and nobody in this session.
	Source  string
	Relayed bool
	// Retention is the one that its turn goes by, and Open says that the turn has not ended.
	Retention Retention
	Open      bool
}

const selectSaid = `SELECT events.seq, run, at, type, version, body, runs.retention, sessions.retention, ended_seq IS NULL
	FROM events JOIN runs ON runs.session_id = events.session_id AND number = run JOIN sessions ON id = $1
	WHERE events.session_id = $1 AND type IN ('input', 'reply', 'heard', 'interpreted') `

// Message returns the one that an event holds, if it holds one.
func (j *Journal) Message(ctx context.Context, session string, seq int64) (_ Said, found bool, _ error) {
	said, found, err := store.One(ctx, j.db, scanSaid, selectSaid+`AND events.seq = $2`, session, seq)
	return said, found && said.Text != "", err
}

// Messages returns up to so many of those in a session, after an event.
func (j *Journal) Messages(ctx context.Context, session string, after int64, limit int) (all []Said, err error) {
	const query = selectSaid + `AND events.seq > $2 ORDER BY events.seq LIMIT $3`
	for wanted := limit; wanted > 0; wanted = limit - len(all) {
		page, err := store.All(ctx, j.db, scanSaid, query, session, after, wanted)
		if err != nil || len(page) == 0 {
			return all, err
		}
		after = page[len(page)-1].Seq
		all = append(all, slices.DeleteFunc(page, func(s Said) bool { return s.Text == "" })...)
	}
	return all, nil
}

func scanSaid(row store.Row) (s Said, err error) {
	var p policy
	event, err := scanEventWith(row, &p.own, &p.session, &s.Open)
	s.Seq, s.Run, s.At, s.Role, s.Retention = event.Seq, event.Run, event.At, model.RoleAssistant, p.effective()
	switch body := event.Body.(type) {
	case Input:
		switch s.Source, s.Relayed = body.Source, body.Relayed != nil || body.ByAgent; {
		case body.Relayed != nil:
			s.Text = body.Relayed.Text
		case len(body.Reports) > 0: // Each is a message of its worker's session.
		case body.ByAgent:
			s.Text = body.Text
		case !body.Compact && !body.IsCheck():
			s.Role, s.Text = model.RoleUser, body.Text
		}
	case Interpreted:
		s.Role, s.Text = model.RoleUser, body.Spoken()
	case Heard:
		s.Text = body.Final
	case Reply:
		if body.Use == Final {
			s.Text = body.Message.Text(model.KindText)
		}
	}
	return s, err
}
