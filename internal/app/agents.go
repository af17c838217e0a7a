package app

import (
	"keel/internal/agent"
	"keel/internal/api/openai"
	"keel/internal/command"
	"keel/internal/config"
	"keel/internal/config/configapi"
	"keel/internal/engine"
	"keel/internal/lang"
)

func addAgents(p *parts) {
	p.routes = append(p.routes,
		agent.Endpoint{Roster: p.agents, Place: p.projects.Place}.Routes,
		openai.Agents(p.agents.Names).Routes,
		configapi.Endpoint{Config: p.Config, Vault: p.vault, DefaultBudget: config.Budget(engine.Budget{}.OrDefault())}.Routes,
	)
	p.commands.AddOne(func() command.Command { return p.agents.Command(p.engine) })
	p.checks = append(p.checks, p.agents.Examine)
	p.Config.AfterChange(func() { lang.Set(p.Config.Config().Language) })
}
