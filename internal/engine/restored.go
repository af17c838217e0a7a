package engine

import (
	"context"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
)

// StopRestored stops the runs that a backup caught in progress, if the journal has just been restored from one. The
// Keel that was backed up went on with them, so to resume them would repeat their effects. Those that wait, go on waiting.
func (e *Engine) StopRestored(ctx context.Context) error {
	return e.Journal.OnceRestored(ctx, func(id string) error {
		return e.with(ctx, id, func(s *session) error {
			if s.state.run.number != 0 {
				why := lang.T("This was in progress when the backup was made. It may have been finished since, so it was not resumed.")
				s.halt(journal.Halted{Status: journal.Stopped, Error: why}, tool.ErrStopped)
			}
			s.stopAll()
			defer s.wake()
			return s.commit()
		})
	})
}
