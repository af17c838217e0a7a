package engine

import (
	"context"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
)

const (
	// MaxText limits the bytes of text in one input.
	MaxText = 1 << 20
	// maxWaiting limits the inputs that wait in one session.
	maxWaiting = 100
)

// Accepted says where an input went.
type Accepted struct {
	Run journal.RunID
	// Seq is the input's event.
	Seq int64
}

// Submit accepts an input, and returns once it is on disk. A steer joins the
// run in progress, if there is one; anything else gets a run of its own, after
// those before it. An input with the id of an earlier one is that one.
func (e *Engine) Submit(ctx context.Context, id string, input journal.Input) (accepted Accepted, err error) {
	if err := e.checkInput(input); err != nil {
		return accepted, err
	}
	err = e.with(ctx, id, func(s *session) error {
		earlier, found, err := s.find(ctx, input)
		switch {
		case err != nil:
			return err
		case found:
			accepted = Accepted{journal.RunID{Session: id, Number: earlier.Run}, earlier.Seq}
			s.wake()
			return nil
		case len(s.state.queue)+s.state.run.steers >= maxWaiting:
			return fault.Conflict.Mark(lang.Errorf("This session has %d messages waiting already; send this when some have run.", maxWaiting))
		}
		number := s.state.run.number
		if input.Steer = input.Steer && number != 0 && s.state.run.halt == nil; !input.Steer {
			number = s.state.runs + 1
		}
		s.stage(number, input)
		accepted = Accepted{journal.RunID{Session: id, Number: number}, s.state.seq}
		return s.commitWithDriver()
	})
	return accepted, err
}

func (e *Engine) checkInput(input journal.Input) error {
	if strings.TrimSpace(input.Text) == "" && len(input.Images) == 0 {
		return fault.Invalid.Mark(lang.Errorf("The message is empty."))
	}
	if len(input.Text) > MaxText {
		return fault.TooLarge.Mark(lang.Errorf("The message is over the limit of %d MB. Put it in a file, and ask for that to be read.", MaxText>>20))
	}
	if err := e.checkModel(input.Model); err != nil {
		return err
	}
	return e.accepting()
}

func (e *Engine) checkModel(name string) (err error) {
	if name != "" {
		_, err = e.Models.Open(name)
	}
	return fault.Invalid.Mark(err)
}

// find returns the earlier event of an input that was sent again.
func (s *session) find(ctx context.Context, input journal.Input) (event journal.Event, found bool, err error) {
	if input.ID == "" {
		return event, false, nil
	}
	if slices.ContainsFunc(s.staged, func(e journal.Event) bool { _, is := e.Body.(journal.Input); return is }) {
		if err := s.commit(); err != nil { // The first copy may be among them.
			return event, false, err
		}
	}
	event, found, err = s.Journal.FindInput(ctx, s.id, input.ID)
	if earlier, _ := event.Body.(journal.Input); found && earlier.Text != input.Text {
		err = fault.Conflict.Mark(lang.Errorf("Another message in this session has the id %q; give each message its own.", input.ID))
	}
	return event, found, err
}

// commitWithDriver commits what is staged and sees that the session is driven.
// A driver that has just started commits at once, so its request shares the sync.
func (s *session) commitWithDriver() error {
	if !s.wake() {
		return s.commit()
	}
	batch := s.batch
	s.unlocked(func() { <-batch.done })
	return batch.err
}

// Stop ends one run, with its processes, and nothing else. Stopping a run that
// has ended does nothing.
func (e *Engine) Stop(ctx context.Context, id journal.RunID) error {
	return e.with(ctx, id.Session, func(s *session) error {
		switch {
		case id.Number > s.state.runs:
			return journal.NoRun(id.String())
		case id.Number == s.state.run.number:
			s.halt(journal.Halted{Status: journal.Stopped}, tool.ErrStopped)
		case s.state.queued(id.Number) >= 0:
			s.stage(id.Number, journal.Ended{Status: journal.Stopped})
		default:
			return nil
		}
		defer s.wake()
		return s.commit()
	})
}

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

// status answers from what is on disk, unless the disk is why the run failed.
func (s *session) status(ctx context.Context, id journal.RunID) (Run, error) {
	switch {
	case s.stalled && s.state.run.number == id.Number:
		return ended(id, s.state.run.ending()), nil
	case s.saved.run.number == id.Number && s.driver != nil:
		return Run{ID: id.String(), Status: journal.Running}, nil
	case s.saved.run.number == id.Number || s.saved.queued(id.Number) >= 0:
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

// Current returns the run that a session is working on, or will next.
func (e *Engine) Current(ctx context.Context, id string) (run journal.RunID, found bool, err error) {
	err = e.with(ctx, id, func(s *session) error {
		if run = (journal.RunID{Session: id, Number: s.saved.run.number}); run.Number == 0 && len(s.saved.queue) > 0 {
			run.Number = s.saved.queue[0].number
		}
		return nil
	})
	return run, run.Number != 0, err
}
