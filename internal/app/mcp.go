package app

import (
	"path/filepath"

	"keel/internal/agent"
	"keel/internal/command"
	"keel/internal/mcp"
)

func addMCP(p *parts) {
	hub := &mcp.Hub{Config: p.Config, Vault: p.vault, Dir: filepath.Join(string(p.home), "mcp"), Version: Version()}
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Servers: hub.Groups})
	p.commands.AddOne(func() command.Command { return hub.Command(p.engine.Submit) })
	p.routes = append(p.routes, hub.Routes)
	p.checks = append(p.checks, hub.Examine)
	p.closers = append(p.closers, hub.Close)
}
