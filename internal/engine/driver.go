package engine

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
)

// stallPause is how long a driver waits before it tries the journal again.
const stallPause = time.Second

// due reports whether the driver has anything to do.
func (s *session) due() bool {
	r := &s.state.run
	if r.delegates() && (r.wait == nil || s.tended != s.state.seq) {
		return s.tended != s.state.seq
	}
	return s.state.due(time.Now())
}

// wake starts the session's driver, and reports whether it had to.
func (s *session) wake() bool {
	if s.driver != nil || s.closed != nil || !s.due() || !s.admitted() || !s.sessions.addDriver(s) {
		return false
	}
	s.driver = make(chan struct{})
	go s.drive()
	return true
}

// drive does what next says until there is nothing to do. It holds the lock
// except while it waits for a model, a tool or the clock.
func (s *session) drive() {
	defer s.sessions.removeDriver(s)
	s.mu.Lock()
	defer s.mu.Unlock()

	for s.closed == nil && s.due() && s.draining.Err() == nil {
		if err := s.driveRun(); err != nil && s.closed == nil {
			s.stall()
		} else if s.givesWay() {
			break
		}
	}
	_ = s.commit() // What a shutdown cut short. A failure is logged, and recovery copes.
	close(s.driver)
	s.driver = nil
}

// driveRun takes one run to its end, or to a wait. It fails only if the journal does.
func (s *session) driveRun() (err error) {
	ctx := s.begin()
	defer s.end()
	defer func() { s.survive(recover()) }()

	for err == nil && s.closed == nil {
		step := next(&s.state, rules{time.Now(), s.Budget(), s.effect, s.closingCalls, s.tended == s.state.seq})
		if takesTime(step) && (s.draining.Err() != nil || ctx.Err() != nil) {
			return nil // The next owner, or the next context, goes on from here.
		}
		switch step := step.(type) {
		case record:
			s.stage(step.run, step.body)
		case waive:
			s.waive(step.call)
		case start:
			s.start(ctx, step.run)
		case finish:
			return s.finish()
		case ask:
			err = s.timed(func() error { return s.ask(ctx) })
		case perform:
			err = s.timed(func() error { return s.perform(ctx, step.calls) })
		case tend:
			err = s.tend(ctx)
		case pause:
			if err = s.commit(); err == nil {
				s.sleep(ctx, time.Until(step.until))
			}
		case rest:
			return s.commit()
		}
	}
	return err
}

// timed takes a step, and fails the run if its timeout passes first.
func (s *session) timed(step func() error) error {
	r := &s.state.run
	if r.timeout == 0 {
		return step()
	}
	number, cause := r.number, lang.Errorf("It timed out after %s of work.", r.timeout)
	halted := journal.Halted{Status: journal.Failed, Error: cause.Error()}
	if r.spent.time >= r.timeout {
		s.halt(halted, cause)
		return nil
	}
	defer time.AfterFunc(r.timeout-r.spent.time, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.number == number {
			s.halt(halted, cause)
			s.wake() // The step may have just left it waiting.
		}
	}).Stop()
	return step()
}

// start starts a run with its memories, or if they cannot be had then without.
func (s *session) start(ctx context.Context, run int) {
	started, input := s.state.history.Start(time.Now()), s.state.history.Next()
	var err error
	if s.Recall != nil && !input.Compact && input.Call == nil {
		started.Recalled, err = s.Recall(ctx, s.state.created, input)
	}
	if s.stage(run, started); err != nil {
		s.stage(run, journal.Note{ForUser: lang.T("This turn goes without memories, since they could not be read. %s", err)})
	}
}

// finish ends the run. A steer that it never read becomes a message in the same commit.
func (s *session) finish() error {
	r := s.state.run
	s.stage(r.number, r.ending())
	for _, unread := range r.steers {
		unread.ID, unread.Steer = "", false
		s.stage(s.state.Runs+1, unread)
	}
	s.snapshot(r.number)
	if err := s.commit(); err != nil {
		return err
	}
	if r.halt == nil && r.answered {
		s.entitle()
	}
	return nil
}

func (s *session) effect(name string) tool.Effect { return s.Agents.Kit(s.state.created).Effect(name) }

// survive turns a panic, if there was one, into the failure of one run.
func (s *session) survive(cause any) {
	if cause == nil {
		return
	}
	slog.Error("run panicked", "session", s.id, "cause", cause, "stack", string(debug.Stack()))
	err := lang.Errorf("Keel hit a bug in this run (%s). The log has the details.", fmt.Sprint(cause))
	if s.state.run.number == 0 || s.state.run.halt != nil {
		s.close(err) // It cannot even end, so trying again would only spin.
		return
	}
	s.halt(journal.Halted{Status: journal.Failed, Error: err.Error()}, err)
}

// stall tells followers what the journal cannot, and waits for it to mend.
func (s *session) stall() {
	if number := s.state.run.number; number != 0 {
		if standing, failed := s.unrecorded(number); failed {
			s.Journal.Broadcast(s.id, journal.Delta{Kind: journal.DeltaStalled, Run: number, After: s.saved.seq, Text: standing.Error})
		}
		s.stalling.Add(1)
		defer s.stalling.Add(-1)
		s.sleep(s.alive, stallPause)
	}
}

func (s *session) sleep(ctx context.Context, d time.Duration) {
	s.unlocked(func() {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		case <-s.draining.Done():
		}
	})
}
