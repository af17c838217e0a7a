package journal

import (
	"context"
	"errors"
	"iter"
)

// An Item is an event, or else a delta.
type Item struct {
	Event Event
	Delta *Delta
	// through stands in a feed for the events that another node has appended.
	through int64
}

// errDone ends a follow without a word: its reader has left.
var errDone = errors.New("done")

// Follow yields a session's events after the given one, each once and in
// order, and then waits for more until ctx ends or the session is deleted.
// Deltas come in their place between the events. Items that are ready together
// come in one slice, which is valid only until the next. The first comes at
// once, even if it is empty, and no delta from then on is missed.
//
// A follower that falls behind delays nobody: it catches up from the journal.
func (j *Journal) Follow(ctx context.Context, session string, after int64) iter.Seq2[[]Item, error] {
	return func(yield func([]Item, error) bool) {
		f := follower{journal: j, session: session, cursor: after, yield: yield}
		var err error
		for err == nil {
			err = f.follow(ctx)
		}
		if !errors.Is(err, errDone) {
			yield(nil, err)
		}
	}
}

type follower struct {
	journal *Journal
	session string
	cursor  int64
	ready   []Item
	// step is the event before which a delta is stale.
	step int64
	// begun says that the first slice has been yielded.
	begun bool
	yield func([]Item, error) bool
}

// follow returns nil when it has been dropped from the feed.
func (f *follower) follow(ctx context.Context) error {
	seat := f.journal.feeds.join(f.session)
	defer f.journal.feeds.leave(f.session, seat)

	// Every delta that precedes this event is in the seat already.
	session, err := f.journal.Session(ctx, f.session)
	if err != nil {
		return err
	}
	f.cursor = min(f.cursor, session.Seq)
	if f.step, err = f.journal.stepBegun(ctx, f.session, session.Seq); err != nil {
		return err
	}
	for {
		items, dropped := f.journal.feeds.take(seat)
		if dropped {
			return nil
		}
		for _, item := range items {
			if err := f.add(ctx, item); err != nil {
				return err
			}
		}
		if err := f.catchUp(ctx, session.Seq); err != nil {
			return err
		}
		if err := f.flush(); err != nil {
			return err
		}
		select {
		case <-seat.wake:
		case <-ctx.Done():
			return errDone
		}
	}
}

func (f *follower) add(ctx context.Context, item Item) error {
	after := item.Event.Seq - 1
	switch {
	case item.through > 0:
		return f.catchUp(ctx, item.through)
	case item.Delta != nil:
		if after = item.Delta.After; after > 0 && after < f.step {
			return nil
		}
	case item.Event.Seq <= f.cursor:
		return nil
	}
	if err := f.catchUp(ctx, after); err != nil {
		return err
	}
	f.cursor = max(f.cursor, item.Event.Seq)
	f.ready = append(f.ready, item)
	return nil
}

// catchUp reads the events that the feed did not bring.
func (f *follower) catchUp(ctx context.Context, through int64) error {
	const batch = 64
	for event, err := range f.journal.Events(ctx, f.session, f.cursor, through) {
		if err != nil {
			return err
		}
		f.cursor = event.Seq
		if f.ready = append(f.ready, Item{Event: event}); len(f.ready) >= batch {
			if err := f.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *follower) flush() error {
	if (len(f.ready) > 0 || !f.begun) && !f.yield(f.ready, nil) {
		return errDone
	}
	f.begun = true
	clear(f.ready)
	f.ready = f.ready[:0]
	return nil
}
