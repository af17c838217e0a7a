package app

import (
	"keel/internal/channel"
	"keel/internal/mandate"
)

func addChannels(p *parts) {
	hub := channel.NewHub(channel.Options{
		DB: p.db, Engine: p.engine, Config: p.Config, Commands: p.commands, Platforms: platforms, Workspace: p.home.DefaultWorkspace(),
		Posted: p.board.Worked, Node: p.node,
	})
	p.office = &mandate.Office{DB: p.db, Engine: p.engine, Projects: p.projects, Chats: hub}
	p.engine.Journal.Projections = append(p.engine.Journal.Projections, hub.Project)
	p.engine.Journal.Farewells = append(p.engine.Journal.Farewells, hub.Farewell)
	p.Config.AfterChange(hub.Wake)
	p.routes = append(p.routes, hub.Routes)
	p.checks = append(p.checks, hub.Examine)
	p.observers = append(p.observers, hub.Observe)
	p.background = append(p.background, hub.Run)
}
