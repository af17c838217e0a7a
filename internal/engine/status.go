package engine

import (
	"context"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
)

// A Run is how the work on one input stands.
type Run struct {
	ID     string         `json:"id"`
	Status journal.Status `json:"status" enum:"queued,running,waiting,completed,failed,stopped"`
	Answer string         `json:"answer" doc:"Every final text of the run, also when it failed or was stopped."`
	Error  string         `json:"error" doc:"Why it failed."`
}

func ended(id journal.RunID, e journal.Ended) Run {
	return Run{ID: id.String(), Status: e.Status, Answer: e.Answer, Error: e.Error}
}

// Wait returns a run as soon as it is neither queued nor running, or as it
// stands when ctx ends or the engine closes.
func (e *Engine) Wait(ctx context.Context, id journal.RunID) (Run, error) {
	if e.Node != nil {
		return e.waitAnywhere(ctx, id)
	}
	for {
		run, changed, err := e.look(ctx, id)
		if err != nil || !run.Status.Active() || ctx.Err() != nil || e.draining.Err() != nil {
			return run, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-e.draining.Done():
		}
	}
}

// look returns a run, and a channel that is closed when it may have changed.
func (e *Engine) look(ctx context.Context, id journal.RunID) (run Run, changed <-chan struct{}, err error) {
	if !e.sessions.has(id.Session) { // An old run is not worth folding its session for.
		if ending, found, err := e.Journal.Ending(ctx, id); found || err != nil {
			return ended(id, ending), nil, err
		}
	}
	err = e.with(ctx, id.Session, func(s *session) error {
		if !e.Quiet {
			s.wake()
		}
		changed = s.batch.done
		run, err = s.status(ctx, id)
		return err
	})
	return run, changed, err
}

func (s *session) status(ctx context.Context, id journal.RunID) (Run, error) {
	if standing, ok := s.unrecorded(id.Number); ok {
		return ended(id, standing), nil
	}
	switch {
	case s.saved.run.number == id.Number && !s.saved.due(time.Now()):
		return Run{ID: id.String(), Status: journal.Waiting}, nil
	case s.saved.run.number == id.Number:
		return Run{ID: id.String(), Status: journal.Running}, nil
	case s.saved.queued(id.Number) >= 0:
		return Run{ID: id.String(), Status: journal.Queued}, nil
	case s.saved.lastRun == id.Number:
		return ended(id, s.saved.lastEnding), nil
	}
	ending, found, err := s.Journal.Ending(ctx, id)
	if err == nil && !found {
		err = journal.NoRun(id.String())
	}
	return ended(id, ending), err
}

// Unrecorded returns how a run that has started stands, where the journal
// cannot say: nobody is driving it, or it has failed for want of a journal.
func (e *Engine) Unrecorded(id journal.RunID) (standing journal.Ended, ok bool) {
	standing, ok = journal.Ended{Status: journal.Queued}, e.Node == nil || e.ownerless(e.alive, id.Session)
	if e.sessions.has(id.Session) {
		_ = e.hold(id.Session, func(s *session) error { // A session that is closed has no driver.
			standing, ok = s.unrecorded(id.Number)
			return nil
		})
	}
	return standing, ok
}

func (s *session) unrecorded(number int) (standing journal.Ended, ok bool) {
	if s.stalled && s.state.run.number == number && s.state.run.halt != nil {
		standing = s.state.run.ending()
		standing.Error = sentences(standing.Error, lang.T("If Keel is restarted before it can write again, this run will be resumed."))
		return standing, true
	}
	return journal.Ended{Status: journal.Queued}, s.saved.run.number == number && s.driver == nil && s.saved.due(time.Now()) && s.due()
}

// Current returns the run that a session is working on, or will next.
func (e *Engine) Current(ctx context.Context, id string) (run journal.RunID, found bool, err error) {
	err = e.view(ctx, id, func(s *session) error {
		if run = (journal.RunID{Session: id, Number: s.saved.run.number}); run.Number == 0 && len(s.saved.queue) > 0 {
			run.Number = s.saved.queue[0].number
		}
		return nil
	})
	return run, run.Number != 0, err
}
