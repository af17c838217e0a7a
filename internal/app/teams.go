package app

import (
	"slices"

	"keel/internal/mandate"
	"keel/internal/team"
)

func addTeams(p *parts) {
	teams := team.New(p.ended, team.Options{
		DB: p.db, Engine: p.engine, Projects: p.projects, Config: p.Config, Chats: p.office.Chats, Workspace: p.narrowWorkspace, Changed: p.board.Teamed,
		Worktrees: p.grove, Node: p.node,
		Announce: func(letter mandate.Letter, session string) { p.office.Announce(letter, session) },
	})
	p.projects.Added, p.projects.Removing, p.office.Chats.Follow = teams.Found, teams.Disband, teams.Follow
	// It comes first, since it tells the channels where a worker's wait goes.
	p.engine.Journal.Projections = slices.Insert(p.engine.Journal.Projections, 0, teams.Project)
	p.engine.Journal.Farewells = append(p.engine.Journal.Farewells, teams.Farewell)
	p.agents.Abilities = append(p.agents.Abilities, teams.Ability())
	p.commands.Add(teams.Commands)
	p.routes = append(p.routes, teams.Routes)
	p.observers = append(p.observers, teams.Observe)
	p.background = append(p.background, teams.Recover)
	p.handovers = append(p.handovers, teams.Busy)
	p.closers = append(p.closers, teams.Close)
}
