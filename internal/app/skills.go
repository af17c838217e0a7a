package app

import (
	"context"
	"math"

	"keel/internal/cluster"
	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/skill"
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
