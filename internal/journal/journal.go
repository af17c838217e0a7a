// Package journal keeps each session as an append-only list of events. Once
// [Journal.Append] returns nil, the events survive a crash. Prompts,
// transcripts and status are all computed from them, and the tables that exist
// for fast queries change in the same transaction.
package journal

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"strconv"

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

// An Epoch is one process's term as the owner of sessions.
type Epoch int64

// TakeOver starts a new epoch, after which appends from earlier ones are
// refused. Only the holder of the data directory's lock may call it.
func (j *Journal) TakeOver() (epoch Epoch, err error) {
	err = j.db.Write(func(tx *store.Tx) error {
		tx.Get(&epoch, `UPDATE owner SET epoch = epoch + 1 RETURNING epoch`)
		return nil
	})
	return epoch, err
}

// OnceRestored gives settle each session that has work to do, if the journal has come from a backup, until that has worked for all.
func (j *Journal) OnceRestored(ctx context.Context, settle func(session string) error) error {
	restored, _, err := store.One(ctx, j.db, store.Column[bool], `SELECT restored FROM owner`)
	if !restored {
		return err
	}
	due, err := j.Due(ctx)
	for _, each := range due {
		err = errors.Join(err, settle(each.Session))
	}
	if err != nil {
		return err
	}
	return j.db.Exec(`UPDATE owner SET restored = FALSE`)
}

// Epoch returns the last that was started, which is the least in which anything can be appended.
func (j *Journal) Epoch(ctx context.Context) (Epoch, error) {
	epoch, _, err := store.One(ctx, j.db, store.Column[Epoch], `SELECT epoch FROM owner`)
	return epoch, err
}

// Check reports whether an append in this epoch would reach the disk.
func (j *Journal) Check(epoch Epoch) error {
	return j.db.Write(func(tx *store.Tx) error {
		if tx.Count(`UPDATE owner SET checks = checks + 1 WHERE epoch <= $1`, int64(epoch)) != 1 {
			return ErrStale
		}
		return nil
	})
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

// Events yields the events of a session that have after < Seq <= through.
func (j *Journal) Events(ctx context.Context, session string, after, through int64) iter.Seq2[Event, error] {
	return j.events(ctx, session, after, through, "")
}

// Exchanges yields a session's requests to models and their outcomes, after an event.
func (j *Journal) Exchanges(ctx context.Context, session string, after int64) iter.Seq2[Event, error] {
	return j.events(ctx, session, after, math.MaxInt64, `AND type IN ('request', 'reply', 'failure', 'aside', 'aside_done')`)
}

// Hearsay yields the events that bring a session words from elsewhere, after the one that made it.
func (j *Journal) Hearsay(ctx context.Context, session string) iter.Seq2[Event, error] {
	return j.events(ctx, session, 0, math.MaxInt64, `AND type IN ('created', 'input', 'receipt', 'inner', 'heard')`)
}

// SeqOf reads a cursor that is a count, such as an event's Seq. The empty one is 0.
func SeqOf(cursor string) (int64, error) {
	n, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	if err != nil || n < 0 {
		return 0, store.BadCursor(cursor)
	}
	return n, nil
}

func (j *Journal) events(ctx context.Context, session string, after, through int64, condition string) iter.Seq2[Event, error] {
	const pageSize = 256
	return func(yield func(Event, error) bool) {
		for after < through {
			page, err := store.All(ctx, j.db, scanEvent,
				selectEvents+`WHERE session_id = $1 AND seq > $2 AND seq <= $3 `+condition+` ORDER BY seq LIMIT $4`, session, after, through, pageSize)
			if err != nil {
				yield(Event{}, err)
				return
			}
			for _, event := range page {
				if after = event.Seq; !yield(event, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

// FindInput returns the event of the input to which its sender gave an id.
func (j *Journal) FindInput(ctx context.Context, session, id string) (event Event, found bool, err error) {
	return store.One(ctx, j.db, scanEvent,
		selectEvents+`WHERE session_id = $1 AND seq = (SELECT seq FROM inputs WHERE session_id = $1 AND id = $2)`, session, id)
}
