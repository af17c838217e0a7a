package engine

import (
	"cmp"
	"context"
	"math"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/undo"
	"keel/internal/workspace"
)

// Undo puts back the files that a run's write and edit calls changed. If any has
// changed since, it touches none, unless it is told to leave only those.
func (e *Engine) Undo(ctx context.Context, id journal.RunID, partly bool) (undone journal.Undone, err error) {
	err = e.withOwn(ctx, id.Session, func(s *session) error {
		switch {
		case id.Number > s.state.Runs:
			return journal.NoRun(id.String())
		case s.state.busy():
			return fault.Conflict.Mark(lang.Errorf("A run is in progress. Let it end, or stop it, and then undo."))
		}
		if err := workspace.Hanging(s.state.created.Dir); err != nil {
			return err
		}
		var plan undo.Plan
		if err := e.Journal.EachOfRun(ctx, id, math.MaxInt64, plan.Add); err != nil {
			return err
		}
		if undone, err = plan.Apply(s.Workspace(s.state.created), e.Blobs, partly); err != nil {
			return err
		}
		tell := func(s *session, run int) error {
			s.stage(run, undone)
			return s.commit()
		}
		return cmp.Or(tell(s, id.Number), s.passOn(ctx, id.Number, tell))
	})
	return undone, err
}
