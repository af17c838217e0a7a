package journal

import (
	"cmp"
	"context"
	"iter"
	"math"
	"strconv"

	"keel/internal/store"
)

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
