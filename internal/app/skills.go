package app

import (
	"cmp"
	"context"
	"math"

	"keel/internal/cluster"
	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/skill"
	"keel/internal/workspace"
)

func addSkills(p *parts) {
	library := &skill.Library{
		Home: p.home, Config: p.Config, Vault: p.vault, Changing: cluster.Mutex{Node: p.node, Name: "skills"},
		Locate: p.locate, Reach: p.agents.Workspace, Workspace: p.narrowWorkspace, Reserved: p.commands.Has,
		Sender: func(name, args, help string) command.Command { return command.Sender(p.engine, name, args, help) },
	}
	p.library = library
	p.agents.Abilities = append(p.agents.Abilities, library.Ability())
	p.routes = append(p.routes, library.Routes)
	p.commands.Add(library.Commands)
	p.commands.AddSource(library.Invocations)
	p.checks = append(p.checks, func(ctx context.Context) []doctor.Check { return library.Examine(p.usualSessions(ctx)) })
}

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

// usualSessions stand for each agent and each registered project.
func (p *parts) usualSessions(ctx context.Context) (sessions []journal.Created) {
	for _, agent := range p.agents.Names() {
		sessions = append(sessions, journal.Created{Agent: agent, Dir: p.projects.Fallback})
	}
	projects, _ := p.projects.List(ctx, "", math.MaxInt16) // The check of the store reports a failure.
	for _, project := range projects.Items {
		if project.Problem == "" {
			sessions = append(sessions, journal.Created{Agent: permission.DefaultAgent, Dir: project.Path, Project: project.ID})
		}
	}
	return sessions
}
