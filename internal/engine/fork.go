package engine

import (
	"context"
	"math"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
)

// AllTurns is the turn up to which a fork copies everything.
const AllTurns = math.MaxInt

// Fork makes a new session out of another's settings and its ended turns up to
// the given one. The original does not change, and neither its grants nor its
// full access pass on.
func (e *Engine) Fork(ctx context.Context, id string, turn int) (string, error) {
	events, err := e.endedTurns(ctx, id, turn)
	if err != nil {
		return "", err
	}
	if err := refuseChild(events[0].Body.(journal.Created)); err != nil {
		return "", err
	}
	if events[0].Body.(journal.Created).Post == journal.Room {
		return "", fault.Conflict.Mark(lang.Errorf("A room cannot be forked, since each member has a context of its own. Make a new one with `keel room new`."))
	}
	fork, copies := store.NewID(), e.forked(events)
	return fork, e.Journal.Append(fork, e.Epoch, copies) // They are not staged, since a recut among them changes what those before it come to.
}

// forked returns the journal of a fork.
func (e *Engine) forked(events []journal.Event) (copies []journal.Event) {
	var agent string
	var mode permission.Mode
	add := func(event journal.Event) {
		event.Seq, event.At = int64(len(copies)+1), event.At.Truncate(time.Microsecond)
		copies = append(copies, event)
	}
	for _, event := range events {
		switch body := event.Body.(type) {
		case journal.Created:
			agent, mode = body.Agent, body.Mode
			body.Key, body.Post = "", ""
			event.At, event.Body = time.Now(), body
		case journal.Changed:
			assign(&mode, body.Mode)
		case journal.Input:
			body.From = nil // Its answer has been delivered.
			event.Body = body
		case journal.Reply:
			body.Charge = nil
			event.Body = body
		case journal.AsideDone:
			body.Charge = nil
			event.Body = body
		case journal.Heard:
			body.Cost = 0
			event.Body = body
		case journal.Wait, journal.Answer: // The receipts say what came of them.
			continue
		}
		add(event)
	}
	settings := journal.Changed{Archived: new(false), Pinned: new(false), Trashed: new(false)}
	if mode == permission.Full {
		settings.Mode = new(e.Agents.Mode(agent))
	}
	add(journal.Event{At: time.Now(), Body: settings})
	return copies
}

func (e *Engine) endedTurns(ctx context.Context, id string, turn int) ([]journal.Event, error) {
	var all []journal.Event
	copied, past := map[int]bool{0: true, AllTurns: true}, false
	for event, err := range e.Journal.Events(ctx, id, 0, math.MaxInt64) {
		if err != nil {
			return nil, err
		}
		if past = past || event.Run > turn; event.Run <= turn && (!past || !readsAllTurns(event)) {
			all = append(all, event)
			switch event.Body.(type) {
			case journal.Ended, journal.Erased:
				copied[event.Run] = true
			}
		}
	}
	switch {
	case len(all) == 0:
		return nil, journal.NoSession(id)
	case !copied[turn]:
		return nil, fault.Conflict.Mark(lang.Errorf("This session has no turn %d that has ended.", turn))
	}
	return slices.DeleteFunc(all, func(event journal.Event) bool { return !copied[event.Run] }), nil
}

// readsAllTurns reports whether an event may hold something of any turn before it, though it is part of none.
func readsAllTurns(event journal.Event) bool {
	switch body := event.Body.(type) {
	case journal.Aside, journal.AsideDone:
		return event.Run == 0
	case journal.Changed:
		return body.Guessed
	}
	return false
}
