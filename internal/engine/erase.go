package engine

import (
	"context"

	"keel/internal/journal"
	"keel/internal/tool"
)

// Delete stops a session's work, and removes it for good, even if it is damaged.
func (e *Engine) Delete(ctx context.Context, id string) error {
	return e.deleteIf(ctx, id, func(journal.Session) bool { return true })
}

func (e *Engine) deleteIf(ctx context.Context, id string, unwanted func(journal.Session) bool) error {
	return e.hold(id, func(s *session) error {
		summary, err := e.Journal.Session(ctx, id)
		if err != nil || !unwanted(summary) {
			return err
		}
		last, err := e.Journal.Delete(id, summary.Family)
		if err != nil {
			return err // Nothing has changed, and the work goes on.
		}
		s.cancel(tool.ErrStopped)
		s.close(journal.NoSession(id))
		if driver := s.driver; driver != nil {
			s.unlocked(func() { <-driver })
		}
		return e.Forget(id, summary.Family, last)
	})
}
