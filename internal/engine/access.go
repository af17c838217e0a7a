package engine

import (
	"context"

	"keel/internal/permission"
	"keel/internal/workspace"
)

func (s *session) scope() permission.Scope {
	return permission.Scope{Agent: s.state.created.Agent, Project: s.state.created.Project, Session: s.id, Dir: s.state.created.Dir, Guest: s.state.created.Guest}
}

// policy returns a function that reads the session's rules afresh. It needs no
// lock, and holds on to nothing of the session, since a job may keep it for days.
func (s *session) policy() func() (permission.Policy, error) {
	e, scope, mode := s.Engine, s.scope(), s.state.Mode
	return func() (permission.Policy, error) {
		if mode != permission.Full {
			return e.Rules.Policy(e.alive, scope, mode)
		}
		now, err := e.Journal.Session(e.alive, scope.Session) // No job keeps what full mode gave it.
		if err != nil {
			return permission.Policy{}, err
		}
		return e.Rules.Policy(e.alive, scope, now.Mode)
	}
}

// Scope returns all that a session belongs to, which decides the rules that bind it.
func (e *Engine) Scope(ctx context.Context, id string) (scope permission.Scope, err error) {
	err = e.with(ctx, id, func(s *session) error {
		scope = s.scope()
		return nil
	})
	return scope, err
}

// Files returns what a session can read now, and the files that it has written.
func (e *Engine) Files(ctx context.Context, id string) (ws workspace.Workspace, err error) {
	err = e.with(ctx, id, func(s *session) error {
		policy, err := s.policy()()
		ws = policy.Apply(s.Workspace(s.state.created))
		for _, path := range s.state.WroteOutside {
			ws.Opened = append(ws.Opened, workspace.Place{Path: path})
		}
		return err
	})
	return ws, err
}
