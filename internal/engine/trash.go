package engine

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/tool"
)

// The first sweep of the trash waits until the start is well over.
const (
	firstSweep = time.Minute
	sweepEvery = time.Hour
)

// inTrash refuses a message to a session that is there.
func inTrash() error {
	return fault.Conflict.Mark(lang.Errorf("This session is in the trash; restore it to go on in it."))
}

// stopAll stops the run in progress, which withdraws its approval, and those that are queued.
func (s *session) stopAll() {
	for _, queued := range s.state.queue {
		s.stage(queued.number, journal.Ended{Status: journal.Stopped})
	}
	if s.state.run.number != 0 {
		s.halt(journal.Halted{Status: journal.Stopped}, tool.ErrStopped)
	}
}

// EmptyTrash deletes the sessions that were put in the trash before a time. One
// that is restored meanwhile is spared. It then purges these, and whatever else has been deleted.
func (e *Engine) EmptyTrash(ctx context.Context, before time.Time) error {
	return cmp.Or(e.deleteTrashed(ctx, before), e.Purge(ctx))
}

// deleteTrashed goes on until it has deleted the children that this disowns too.
func (e *Engine) deleteTrashed(ctx context.Context, before time.Time) error {
	ids, err := e.Journal.TrashedBefore(ctx, before)
	for _, id := range ids {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failure := e.deleteIf(ctx, id, before)
		if fault.KindOf(failure) != fault.NotFound && err == nil {
			err = failure
		}
	}
	if err != nil || len(ids) == 0 {
		return err
	}
	return e.deleteTrashed(ctx, journal.Disowned)
}

// SweepTrash deletes what has had its time in the trash, until ctx ends.
func (e *Engine) SweepTrash(ctx context.Context) {
	for pause := firstSweep; !e.Quiet && lanes.Sleep(ctx, pause); pause = sweepEvery {
		if err := e.EmptyTrash(ctx, time.Now().Add(-journal.TrashLife)); err != nil && ctx.Err() == nil {
			slog.Error("cannot clear old sessions out of the trash", "error", err)
		}
	}
}
