package engine

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"keel/internal/journal"
	"keel/internal/tool"
)

const (
	// parallelCalls is how many read-only calls of a session run at once.
	parallelCalls = 8
	// showCallsAfter is how long read-only calls may run before the reply that
	// made them is committed by itself, so that the user sees them.
	showCallsAfter = 100 * time.Millisecond
)

// perform takes calls through the gate, and stages each receipt as it comes.
func (s *session) perform(ctx context.Context, calls []tool.Call) (err error) {
	show := time.AfterFunc(showCallsAfter, func() { _ = s.locked(s.commit) }) // A failure halts the run.
	defer show.Stop()

	number, workspace := s.state.run.number, s.Workspace(s.state.created)
	var group errgroup.Group
	group.SetLimit(parallelCalls)
	s.unlocked(func() {
		for _, call := range calls {
			group.Go(func() error { return s.call(ctx, number, tool.Env{Session: s.id, Workspace: workspace}, call) })
		}
		err = group.Wait()
	})
	if errors.Is(err, errNotStarted) {
		return nil
	}
	return err
}

// errNotStarted says that a run was told to end before a call could begin.
var errNotStarted = errors.New("the call was not started")

func (s *session) call(ctx context.Context, run int, env tool.Env, call tool.Call) error {
	defer func() {
		if cause := recover(); cause != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.survive(cause)
		}
	}()
	var intent atomic.Int64
	env.Output = func(text string) {
		s.Journal.Broadcast(s.id, journal.Delta{Kind: journal.DeltaOutput, Run: run, After: intent.Load(), Call: call.Index, Text: text})
	}
	receipt, err := s.Gate.Run(ctx, env, call, func(event journal.Intent) error {
		return s.locked(func() error {
			if ctx.Err() != nil {
				return errNotStarted
			}
			s.stage(run, event)
			intent.Store(s.state.seq)
			return s.commit()
		})
	})
	if err != nil || receipt.Failed && s.alive.Err() != nil {
		return err // A call that a shutdown cut off has no outcome, as after a crash.
	}
	return s.locked(func() error {
		s.stage(run, receipt)
		return nil
	})
}
