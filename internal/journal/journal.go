// Package journal keeps each session as an append-only list of events. Once
// [Journal.Append] returns nil, the events survive a crash. Prompts,
// transcripts and status are all computed from them, and the tables that exist
// for fast queries change in the same transaction.
package journal

import (
	"errors"

	"keel/internal/store"
)

// ErrStale refuses an append from a writer that has missed an event, or whose
// ownership has passed to another.
var ErrStale = errors.New("another writer has taken over this session")

// A Journal holds the events of all sessions.
type Journal struct {
	db      *store.DB
	feeds   feeds
	observe func(session string, event Event)
	// tell is nil on one machine.
	tell func(bulletin)
	// Projections keep features' own tables in step with the events. Each gets every
	// event in the transaction that writes it. They are set before the first append.
	Projections []func(tx *store.Tx, session string, event Event)
	// Farewells are likewise told of a session in the transaction that deletes it.
	Farewells []func(tx *store.Tx, session string)
}

// New returns the journal in db. It calls observe, which must not block, with
// each event that reaches the disk.
func New(db *store.DB, observe func(session string, event Event)) *Journal {
	return &Journal{db: db, observe: observe, feeds: feeds{bySession: map[string]*feed{}}}
}

// Append adds events to a session, all or none. The first one's Seq must
// follow the last that is stored; a new session starts with [Created]. More can be written with them.
func (j *Journal) Append(session string, epoch Epoch, events []Event, with ...func(*store.Tx)) error {
	bodies := make([]string, len(events))
	for i, event := range events {
		data, err := Marshal(event.Body)
		if err != nil {
			return err
		}
		bodies[i] = string(data)
	}
	first, last := events[0], events[len(events)-1]

	err := j.db.Write(func(tx *store.Tx) error {
		if created, ok := first.Body.(Created); ok {
			insertSession(tx, session, first, created)
		}
		const fence = `UPDATE sessions SET seq = $1, epoch = $2
			WHERE id = $3 AND seq = $4 AND epoch <= $2 AND (SELECT epoch FROM owner) <= $2`
		if tx.Count(fence, last.Seq, int64(epoch), session, first.Seq-1) != 1 {
			return ErrStale
		}
		for i, event := range events {
			tx.Exec(`INSERT INTO events (session_id, seq, run, at, type, version, body) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
				session, event.Seq, event.Run, event.At.UnixMicro(), event.Type(), version, bodies[i])
			project(tx, session, event)
			for _, projection := range j.Projections {
				projection(tx, session, event)
			}
			if _, erased := event.Body.(Erased); erased {
				erase(tx, session, event)
			}
		}
		for _, write := range with {
			write(tx)
		}
		return nil
	})
	if err != nil {
		return err
	}
	j.feeds.publish(session, events)
	j.relayEvents(session, events)
	for _, event := range events {
		j.observe(session, event)
	}
	return nil
}
