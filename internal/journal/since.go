package journal

import (
	"context"
	"iter"

	"keel/internal/store"
)

// Since yields all that is needed to fold a session up to an event: its first, and then
// the rest from the latest [Snapshot] on. Those that a [Recut] covers come as it alters them.
func (j *Journal) Since(ctx context.Context, session string, through int64) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		folding{j, session, yield}.upTo(ctx, through)
	}
}

// A folding's methods report whether more is wanted.
type folding struct {
	*Journal
	session string
	yield   func(Event, error) bool
}

func (f folding) upTo(ctx context.Context, through int64) bool {
	mark, _, err := store.One(ctx, f.db, scanEvent,
		selectEvents+`WHERE session_id = $1 AND seq <= $2 AND type IN ('snapshot', 'recut') ORDER BY seq DESC LIMIT 1`, f.session, through)
	if err != nil {
		return f.fail(err)
	}
	switch body := mark.Body.(type) {
	case Snapshot:
		if !f.span(ctx, 0, 1, nil) || !f.yield(mark, nil) {
			return false
		}
	case Recut:
		first, _, err := store.One(ctx, f.db, store.Column[int64],
			`SELECT COALESCE(min(first_seq), $3) FROM runs WHERE session_id = $1 AND number >= $2 AND first_seq < $3`, f.session, body.From, mark.Seq)
		if err != nil {
			return f.fail(err)
		}
		if !f.upTo(ctx, first-1) || !f.span(ctx, first-1, mark.Seq, body.alter) {
			return false
		}
	}
	return f.span(ctx, mark.Seq, through, nil)
}

func (f folding) span(ctx context.Context, after, through int64, alter func(Event) Body) bool {
	for event, err := range f.Events(ctx, f.session, after, through) {
		if err != nil {
			return f.fail(err)
		}
		if alter != nil {
			event.Body = alter(event)
		}
		if !f.yield(event, nil) {
			return false
		}
	}
	return true
}

func (f folding) fail(err error) bool {
	f.yield(Event{}, err)
	return false
}
