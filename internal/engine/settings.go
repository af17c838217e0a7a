package engine

import (
	"context"

	"keel/internal/journal"
)

// Change sets a session's title, model, thinking level, mode, retention or where it is kept.
// A run in progress goes by them from its next step, and the trash stops it.
func (e *Engine) Change(ctx context.Context, id string, changed journal.Changed) error {
	if err := e.checkSettings(changed); err != nil {
		return err
	}
	return e.withOwn(ctx, id, func(s *session) error {
		if changed.Retention == nil {
			s.stage(0, changed)
		} else if err := s.retain(ctx, 0, *changed.Retention, changed); err != nil {
			return err
		}
		if s.state.Trashed {
			s.stopAll()
			defer s.wake()
		}
		return s.commit()
	})
}
