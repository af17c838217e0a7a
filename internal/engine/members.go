package engine

import (
	"context"
	"math"
	"slices"

	"keel/internal/fault"
	"keel/internal/journal"
)

// passOn does to a room's members what is done to one of its turns, with each member's own run of it. For run 0,
// which is the whole room, that is 0 too. Whatever erases or withholds does this first, so a retry reaches them all.
func (s *session) passOn(ctx context.Context, run int, do func(member *session, run int) error) error {
	if s.state.created.Post != journal.Room {
		return nil
	}
	runs, err := s.membersRuns(ctx, run)
	for i := 0; i < len(runs) && err == nil; i++ {
		err = s.with(ctx, runs[i].Session, func(member *session) error { return do(member, runs[i].Number) })
		if fault.KindOf(err) == fault.NotFound { // It has been deleted already.
			err = nil
		}
	}
	return err
}

func (s *session) membersRuns(ctx context.Context, run int) (runs []journal.RunID, err error) {
	if run == 0 {
		members, err := s.Journal.Members(ctx, s.id)
		for _, id := range members {
			runs = append(runs, journal.RunID{Session: id})
		}
		return runs, err
	}
	err = s.Journal.EachOfRun(ctx, journal.RunID{Session: s.id, Number: run}, math.MaxInt64, func(event journal.Event) {
		if heard, ok := event.Body.(journal.Heard); ok && heard.Run.Number != 0 && !slices.Contains(runs, heard.Run) {
			runs = append(runs, heard.Run)
		}
	})
	return runs, err
}

// follow gives a member's run, or with 0 all of them, the retention that its room's is given.
func (s *session) follow(ctx context.Context, run int, to journal.Retention) error {
	if run == 0 {
		return s.retain(ctx, 0, to, journal.Changed{Retention: &to})
	}
	return s.retainRun(ctx, run, to)
}

// turn returns the present run as the user sees it, which for a member is its room's.
func (s *session) turn() journal.RunID {
	if seat := s.state.run.seat; seat != nil && s.state.created.Lasting() {
		return journal.RunID{Session: s.state.created.Parent, Number: seat.Run}
	}
	return journal.RunID{Session: s.id, Number: s.state.run.number}
}
