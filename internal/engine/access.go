package engine

import (
	"cmp"
	"context"

	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/workspace"
)

// scope is that of the session that the user talks in, so a child has no rules of its own.
func (s *session) scope() permission.Scope {
	c := s.state.created
	return permission.Scope{Agent: c.Agent, Project: c.Project, Session: cmp.Or(c.Root, s.id), Dir: c.Origin(), Guest: c.Guest}
}

// policy returns a function that reads the session's rules afresh. It needs no
// lock, and holds on to nothing of the session, since a job may keep it for days.
func (s *session) policy() func() (permission.Policy, error) {
	e, id, scope, mode := s.Engine, s.id, s.scope(), s.state.Mode
	child := s.state.created.Parent != ""
	if s.state.run.readOnly {
		mode = permission.ReadOnly
	} else if child {
		mode = permission.Full // It has no limit of its own, so it follows those above it both ways.
	}
	// No job keeps what full mode gave it, nor what those above its session have since lost.
	bounded := mode == permission.Full || s.state.created.Post == journal.Worker || child
	return func() (permission.Policy, error) {
		policy, err := e.Rules.Policy(e.alive, scope, mode)
		if err != nil || !bounded {
			return policy, err
		}
		return e.bound(e.alive, policy, id)
	}
}

// bound narrows a policy by the present mode of a session and of all above it, and by the rules of their leader.
func (e *Engine) bound(ctx context.Context, policy permission.Policy, id string) (permission.Policy, error) {
	session, err := e.Journal.Session(ctx, id)
	if err != nil {
		return permission.Policy{}, err
	}
	if session.Lasting { // Nobody can change a member's own mode.
		policy.Mode = policy.Mode.AtMost(e.Agents.Mode(session.Agent))
	}
	if session.ParentID != "" {
		return e.bound(ctx, policy, session.ParentID)
	}
	if policy.Mode = policy.Mode.AtMost(session.Mode); session.Post != journal.Worker {
		return policy, nil
	}
	leader, found, err := e.leaderOf(ctx, session.ProjectID)
	if !found {
		return policy, err
	}
	limit, err := e.Rules.Policy(ctx, leader.Scope(), leader.Mode)
	return policy.Within(limit), err
}

func (e *Engine) leaderOf(ctx context.Context, project string) (leader journal.Session, found bool, err error) {
	id, err := e.Leader(ctx, project)
	if id != "" && err == nil {
		leader, err = e.Journal.Session(ctx, id)
	}
	return leader, id != "" && err == nil, err
}

// Scope returns all that a session belongs to, which decides the rules that bind it.
func (e *Engine) Scope(ctx context.Context, id string) (scope permission.Scope, err error) {
	err = e.view(ctx, id, func(s *session) error {
		scope = s.scope()
		return nil
	})
	return scope, err
}

// Worktree returns the one that a session works in, if it does.
func (e *Engine) Worktree(ctx context.Context, id string) (worktree journal.Worktree, err error) {
	err = e.view(ctx, id, func(s *session) error {
		worktree = s.state.created.Worktree
		return nil
	})
	return worktree, err
}

// Files returns what a session can read now, and the files that it has written.
func (e *Engine) Files(ctx context.Context, id string) (ws workspace.Workspace, err error) {
	err = e.view(ctx, id, func(s *session) error {
		ws, err = s.files()
		return err
	})
	return ws, err
}

func (s *session) files() (ws workspace.Workspace, _ error) {
	if err := workspace.Hanging(s.state.created.Dir); err != nil {
		return ws, err
	}
	policy, err := s.policy()()
	ws = policy.Apply(s.Workspace(s.state.created))
	for _, path := range s.state.WroteOutside {
		ws.Opened = append(ws.Opened, workspace.Place{Path: path})
	}
	return ws, err
}
