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

// maxSearched is how many runs back a change to one file is looked for.
const maxSearched = 200

func (e *Engine) undoHere(ctx context.Context, id journal.RunID, wish undo.Wish) (undone journal.Undone, err error) {
	err = e.withOwn(ctx, id.Session, func(s *session) error {
		switch {
		case id.Number > s.state.Runs:
			return journal.NoRun(id.String())
		case s.state.busy():
			return fault.Conflict.Mark(lang.Errorf("A run is in progress. Let it end, or stop it, and then undo."))
		}
		plan, err := e.changes(ctx, id, s.state.created)
		if err != nil {
			return err
		}
		if undone, err = plan.Apply(wish); err != nil {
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

// Changes returns what a run has changed so far.
func (e *Engine) Changes(ctx context.Context, id journal.RunID) (*undo.Plan, error) {
	var created journal.Created
	err := e.view(ctx, id.Session, func(s *session) error {
		if created = s.state.created; id.Number > s.state.Runs {
			return journal.NoRun(id.String())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e.changes(ctx, id, created)
}

func (e *Engine) changes(ctx context.Context, id journal.RunID, created journal.Created) (*undo.Plan, error) {
	if err := workspace.Hanging(created.Dir); err != nil {
		return nil, err
	}
	var events []journal.Event
	err := e.Journal.EachOfRun(ctx, id, math.MaxInt64, func(event journal.Event) {
		if undo.Concerns(event) {
			events = append(events, event)
		}
	})
	if err != nil {
		return nil, err
	}
	return undo.Fold(e.Workspace(created), e.Blobs, events)
}

// LastToUndo returns the latest run that changed files and was not undone, in a session or else in any that
// works in a directory. With paths, it is the latest that has a change to put back there.
func (e *Engine) LastToUndo(ctx context.Context, session, dir string, paths ...string) (journal.RunID, error) {
	runs, err := e.Journal.LastToWrite(ctx, session, dir, len(paths) > 0, maxSearched)
	for _, id := range runs {
		if len(paths) == 0 {
			return id, nil
		}
		if plan, err := e.Changes(ctx, id); err != nil || plan.Has(paths...) {
			return id, err
		}
	}
	none := lang.Errorf("There is nothing to undo. Outside a project, undo does not cover what commands did.")
	if len(paths) > 0 {
		none = lang.Errorf("No recent turn has a change to undo in %s.", undo.Name(paths, 0))
	}
	return journal.RunID{}, cmp.Or(err, fault.NotFound.Mark(none))
}
