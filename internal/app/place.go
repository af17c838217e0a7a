package app

import (
	"cmp"
	"context"

	"keel/internal/command"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/workspace"
)

// locate returns where a session works and with which agent, or where a new one would.
func (p *parts) locate(ctx context.Context, where command.Where) (journal.Created, error) {
	if where.Session != "" {
		session, err := p.engine.Journal.Session(ctx, where.Session)
		created := journal.Created{Dir: session.Dir, Project: session.ProjectID, Agent: session.Agent, Family: session.Family}
		if err == nil && workspace.Contains(p.home.Worktree(""), session.Dir) { // No other is loaded for this.
			created.Worktree, err = p.engine.Worktree(ctx, where.Session)
		}
		return created, err
	}
	created, err := p.projects.Place(ctx, where.Project, where.Dir)
	created.Agent = cmp.Or(where.Agent, permission.DefaultAgent)
	return created, cmp.Or(err, p.agents.Check(created.Agent))
}

// narrowWorkspace returns a session's workspace with what the rules of its agent and
// project close, and nothing that they open.
func (p *parts) narrowWorkspace(session journal.Created) (workspace.Workspace, error) {
	policy, err := p.engine.Rules.Policy(p.ended, permission.Scope{Agent: session.Agent, Project: session.Project, Dir: session.Origin()}, permission.ReadOnly)
	session.Guest = false // One that gets this far has been granted the skills.
	ws := permission.Policy{Mode: policy.Mode, Deny: policy.Deny}.Apply(p.agents.Workspace(session))
	ws.Files = "" // Those are one family's, and this may serve several.
	return ws, err
}
