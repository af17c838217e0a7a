package engine

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"keel/internal/journal"
	"keel/internal/tool"
)

// parallelCalls is how many read-only calls of a session run at once.
const parallelCalls = 8

// perform takes calls through the gate, and stages each receipt as it comes. Of
// those that must wait, only the first does: its answer may cover the rest. None
// does while there are children, whose own waits need its place.
func (s *session) perform(ctx context.Context, calls []tool.Call) (err error) {
	if s.state.created.Post == journal.Room { // Its call reads the message from the journal.
		if err := s.commit(); err != nil {
			return err
		}
	}
	defer s.showIfSlow().Stop()

	number := s.state.run.number
	caller := tool.Caller{
		Session: s.id, Run: number, Turn: s.turn(), Created: s.state.created, Workspace: s.Workspace(s.state.created), Kit: s.Agents.Kit(s.state.created),
		Policy: s.policy(), Unattended: s.state.run.unattended, Seen: s.seen, Look: s.look,
	}
	echo := s.echo()
	later := make([]journal.Body, len(calls))
	s.unlocked(func() {
		err = atOnce(len(calls), func(i int) (err error) {
			if caller.Created.Parent != "" {
				echo(journal.Delta{Kind: journal.DeltaChild, Text: calls[i].Line()})
			}
			later[i], err = s.call(ctx, number, caller, calls[i])
			return err
		})
	})
	if errors.Is(err, errNotStarted) {
		return nil
	}
	if err != nil || ctx.Err() != nil {
		return err
	}
	for i, body := range later {
		if d, ok := body.(journal.Delegated); ok {
			s.stage(number, s.delegate(calls[i], d))
		}
	}
	for _, body := range later {
		if wait, ok := body.(journal.Wait); ok && !s.state.run.delegates() {
			return s.await(wait)
		}
	}
	return nil
}

// atOnce does some calls side by side. A lone one stays on this goroutine, whose stack has grown already.
func atOnce(calls int, do func(i int) error) error {
	if calls == 1 {
		return do(0)
	}
	var group errgroup.Group
	group.SetLimit(parallelCalls)
	for i := range calls {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// errNotStarted says that a run was told to end before a call could begin.
var errNotStarted = errors.New("the call was not started")

// call stages a call's receipt, or returns what it has to wait for: a person, or children.
func (s *session) call(ctx context.Context, run int, caller tool.Caller, call tool.Call) (later journal.Body, _ error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.survive(cause)
		}
	}()
	var intent atomic.Int64
	caller.Output = func(text string) {
		s.Journal.Broadcast(s.id, journal.Delta{Kind: journal.DeltaOutput, Run: run, After: intent.Load(), Call: call.Index, Text: text})
	}
	caller.Intend = func(event journal.Body) error {
		return s.locked(func() error {
			if ctx.Err() != nil {
				return errNotStarted
			}
			s.stage(run, event)
			intent.Store(s.state.seq)
			return s.commit()
		})
	}
	caller.Record = func(event journal.Inner) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.stage(run, event); len(s.staged) == 1 {
			s.showIfSlow()
		}
	}
	outcome, err := s.Gate.Run(ctx, caller, call)
	switch outcome := outcome.(type) {
	case journal.Wait, journal.Delegated:
		return outcome, nil
	case journal.Receipt:
		if !outcome.Failed || s.alive.Err() == nil { // A call that a shutdown cut off has no outcome, as after a crash.
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.stage(run, outcome); outcome.Failed && caller.Created.Post == journal.Room && s.state.run.halt == nil {
				s.stage(run, fail(outcome.Text)...) // It reached nobody, and no model is there to say so.
			}
		}
	}
	return nil, err
}

// waive stages the receipt of a call that will not run, or not again.
func (s *session) waive(call tool.Call) {
	caller := tool.Caller{Session: s.id, Run: s.state.run.number, Created: s.state.created, Workspace: s.Workspace(s.state.created)}
	s.stage(caller.Run, s.Gate.Recover(caller, call, call.Settle("Not run, because the run was ending.")))
}
