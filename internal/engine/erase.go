package engine

import (
	"cmp"
	"context"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
)

func (e *Engine) eraseHere(ctx context.Context, id journal.RunID) error {
	err := e.withOwn(ctx, id.Session, func(s *session) error { return s.erase(ctx, id.Number) })
	if isElsewhere(err) {
		return err
	}
	return cmp.Or(err, e.deleteDisowned(ctx))
}

// deleteDisowned goes on even if the caller leaves, since such a child may still be at work.
func (e *Engine) deleteDisowned(ctx context.Context) error {
	return e.deleteTrashed(context.WithoutCancel(ctx), journal.Disowned)
}

func (s *session) erase(ctx context.Context, run int) error {
	if _, err := s.retentionOf(ctx, run); err != nil {
		return err
	}
	if s.state.run.number == run || s.state.queued(run) >= 0 {
		return fault.Conflict.Mark(lang.Errorf("That turn has not ended; stop it first."))
	}
	if err := s.passOn(ctx, run, func(member *session, run int) error { return member.erase(ctx, run) }); err != nil {
		return err
	}
	defer s.Sources.Changed()
	s.stage(run, journal.Erased{})
	return s.commitAndRefold(ctx)
}

// Delete stops a session's work, and removes it and its children for good, even if it is damaged.
func (e *Engine) Delete(ctx context.Context, id string) error {
	return cmp.Or(e.deleteIf(ctx, id, time.Time{}), e.deleteDisowned(ctx))
}

// deleteHere, given a time, spares a session that was not in the trash by then.
func (e *Engine) deleteHere(ctx context.Context, id string, trashedBy time.Time) error {
	return e.hold(id, func(s *session) error {
		if err := s.claim(ctx, ""); err != nil {
			return err
		}
		summary, err := e.Journal.Session(ctx, id)
		if err != nil || !trashedBy.IsZero() && (!summary.Trashed || summary.TrashedAt.After(trashedBy)) {
			return err
		}
		last, err := e.Journal.Delete(id, summary.Family)
		if err != nil {
			return err // Nothing has changed, and the work goes on.
		}
		if summary.Purpose == journal.Conversation { // No other kind is quoted.
			e.Sources.Changed()
		}
		s.nudge(summary.ParentID)
		s.cancel(tool.ErrStopped)
		s.close(journal.NoSession(id))
		if driver := s.driver; driver != nil {
			s.unlocked(func() { <-driver })
		}
		return e.Forget(id, summary.Family, last)
	})
}
