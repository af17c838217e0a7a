package engine

import (
	"context"
	"slices"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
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
func (e *Engine) Submit(ctx context.Context, id string, input journal.Input) (Accepted, error) {
	if err := e.CheckInput(input); err != nil {
		return Accepted{}, err
	}
	input.Text, input.Own = e.Vault.Redact(input.Text), e.Vault.Redact(input.Own)
	return e.submit(ctx, id, input)
}

func (e *Engine) submitHere(ctx context.Context, id string, input journal.Input) (accepted Accepted, err error) {
	err = e.with(ctx, id, func(s *session) error {
		earlier, found, err := s.find(ctx, input)
		switch {
		case err != nil:
			return err
		case found:
			accepted = Accepted{journal.RunID{Session: id, Number: earlier.Run}, earlier.Seq}
			s.wake()
			return nil
		case s.state.created.Parent != "" && input.Seat == nil:
			return refuseChild(s.state.created)
		case s.state.Trashed:
			return inTrash()
		case len(s.state.queue)+len(s.state.run.steers) >= maxWaiting:
			return fault.Conflict.Mark(lang.Errorf("This session has %d messages waiting already; send this when some have run.", maxWaiting))
		}
		if input, err = s.Agents.Expand(s.state.created, input); err != nil {
			return err
		}
		if e.Refer != nil {
			input = e.Refer(ctx, s.state.created, input, s.files)
		}
		if input.Images, err = s.lodge(input.Images); err != nil {
			return err
		}
		input.ForModel = e.Vault.Redact(input.ForModel)
		number := s.state.run.number
		s.state.stamp(&input)
		if input.Steer = input.Steer && s.state.run.takesSteers(); !input.Steer {
			number = s.state.Runs + 1
		} else if err := s.withhold(ctx, number, input.Retention); err != nil {
			return err
		}
		s.stage(number, input)
		accepted = Accepted{journal.RunID{Session: id, Number: number}, s.state.seq}
		return s.commitWithDriver()
	})
	return accepted, err
}

func (e *Engine) relayHere(ctx context.Context, in, id, speaker string, said journal.Relayed) error {
	said.Text = e.Vault.Redact(said.Text)
	input := journal.Input{ID: id, Source: string(journal.Automation), Text: e.Vault.Redact(speaker), Relayed: &said}
	return e.with(ctx, in, func(s *session) error {
		if _, found, err := s.Journal.FindInput(ctx, s.id, id); found || err != nil {
			return err
		}
		if s.state.Trashed {
			return inTrash()
		}
		s.state.stamp(&input)
		s.stage(s.state.Runs+1, input, journal.Ended{Status: journal.Completed})
		return s.commit()
	})
}

// find returns the earlier event of an input that was sent again.
func (s *session) find(ctx context.Context, input journal.Input) (event journal.Event, found bool, err error) {
	if input.ID == "" {
		return event, false, nil
	}
	if slices.ContainsFunc(s.staged, isInput) {
		if err := s.commit(); err != nil { // The first copy may be among them.
			return event, false, err
		}
	}
	event, found, err = s.Journal.FindInput(ctx, s.id, input.ID)
	if earlier, kept := event.Body.(journal.Input); kept && earlier.Text != input.Text {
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

func (r *run) takesSteers() bool {
	return r.number != 0 && r.halt == nil && !r.compacts && r.only == nil
}

func (e *Engine) promoteHere(ctx context.Context, id journal.RunID) error {
	return e.with(ctx, id.Session, func(s *session) error {
		var input journal.Input
		err := e.Journal.EachOfRun(ctx, id, s.saved.seq, func(event journal.Event) {
			switch body := event.Body.(type) {
			case journal.Input:
				input = body
			case journal.Retained:
				input.Retention = body.Retention
			}
		})
		if err != nil {
			return err
		}
		if s.saved.queued(id.Number) < 0 || s.state.queued(id.Number) < 0 || !s.state.run.takesSteers() || input.Compact {
			return fault.Conflict.Mark(lang.Errorf("That message is no longer waiting behind any work."))
		}
		if err := s.withhold(ctx, s.state.run.number, input.Retention); err != nil {
			return err
		}
		input.ID, input.Steer = "", true
		s.stage(s.state.run.number, input)
		s.stage(id.Number, journal.Ended{Status: journal.Stopped})
		return s.commit()
	})
}

func (e *Engine) stopHere(ctx context.Context, id journal.RunID) error {
	return e.with(ctx, id.Session, func(s *session) error {
		switch {
		case id.Number > s.state.Runs:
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
