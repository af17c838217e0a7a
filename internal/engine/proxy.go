package engine

import (
	"cmp"
	"context"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/workspace"
)

// A child's wait is put to the user by a proxy: a wait of its parent's that stands for it.

// settleProxy ends a wait that stands for a child's, if that one has ended.
func (s *session) settleProxy(ctx context.Context) error {
	r := &s.state.run
	if r.wait == nil || r.wait.For == "" {
		return nil
	}
	approval, err := s.Journal.Approval(ctx, r.wait.For)
	if fault.KindOf(err) == fault.NotFound {
		approval.Outcome, err = journal.Withdrawn, nil
	}
	if approval.Outcome != "" {
		s.stage(r.number, journal.Answer{Call: r.wait.Call, Decision: approval.Outcome})
	}
	return err
}

// spare lets a child's call go ahead if the rules have come to allow it while it waited for its turn to ask, and
// reports whether they have. So one grant serves all children that want the same. In any doubt, the user is asked.
func (e *Engine) spare(ctx context.Context, wait string) bool {
	asked, err := e.Journal.Approval(ctx, wait)
	for err == nil && asked.For != "" {
		asked, err = e.Journal.Approval(ctx, asked.For)
	}
	if err != nil || len(asked.Grants) == 0 {
		return false
	}
	var allowed bool
	err = e.with(ctx, asked.SessionID, func(child *session) error {
		policy, err := child.policy()()
		if err = cmp.Or(err, workspace.Hanging(child.state.created.Dir)); err != nil {
			return err
		}
		verdict, err := policy.Judge(child.Workspace(child.state.created), asked.Needs)
		allowed = len(verdict.Needs) == 0
		return err
	})
	if err != nil || !allowed {
		return false
	}
	_, err = e.Respond(ctx, wait, Response{Decision: journal.Once})
	return err == nil
}
