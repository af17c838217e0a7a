package engine

import (
	"context"

	"keel/internal/journal"
)

func (e *Engine) changeHere(ctx context.Context, id string, changed journal.Changed) error {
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
