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
	fork := store.NewID()
	return fork, e.withAny(ctx, fork, func(s *session) error {
		for _, event := range events {
			switch body := event.Body.(type) {
			case journal.Created:
				body.Key = ""
				event.At, event.Body = time.Now(), body
			case journal.Input:
				body.From = nil // Its answer has been delivered.
				event.Body = body
			case journal.Reply:
				body.Charge = nil
				event.Body = body
			case journal.AsideDone:
				body.Charge = nil
				event.Body = body
			case journal.Wait, journal.Answer: // The receipts say what came of them.
				continue
			}
			s.stageAt(event.At, event.Run, event.Body)
		}
		settings := journal.Changed{Archived: new(false), Pinned: new(false), Trashed: new(false)}
		if s.state.Mode == permission.Full {
			settings.Mode = new(e.Agents.Mode(s.state.created.Agent))
		}
		s.stage(0, settings)
		return s.commit()
	})
}

func (e *Engine) endedTurns(ctx context.Context, id string, turn int) ([]journal.Event, error) {
	var all []journal.Event
	copied := map[int]bool{0: true, AllTurns: true}
	for event, err := range e.Journal.Events(ctx, id, 0, math.MaxInt64) {
		if err != nil {
			return nil, err
		}
		if event.Run <= turn {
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
