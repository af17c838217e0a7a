package app

import (
	"time"

	"keel/internal/automation"
)

func addAutomations(p *parts) {
	p.scheduler = automation.New(automation.Options{
		DB: p.db, Office: p.office, Config: p.Config, Now: time.Now, Changed: p.board.Worked, Node: p.node,
		Origin: func() string { return p.door.Origin() },
	})
	p.agents.Abilities = append(p.agents.Abilities, p.scheduler.Ability())
	p.routes = append(p.routes, p.scheduler.Routes)
	p.commands.AddOne(p.scheduler.Command)
	p.starters = append(p.starters, p.scheduler.Start)
}
