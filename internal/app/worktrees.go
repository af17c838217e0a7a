package app

import (
	"keel/internal/agent"
	"keel/internal/worktree"
)

// addWorktrees comes before the subagents and the teams, which ask for them.
func addWorktrees(p *parts) {
	p.grove = &worktree.Grove{DB: p.db, Engine: p.engine, Home: p.home, Changed: p.board.Teamed, Closed: everywhere(p, "vacate", func(dir string) {
		p.languages.Vacate(dir)
		p.shell.Vacate(dir)
	})}
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: p.grove.Kit()})
	p.commands.AddOne(p.grove.Command)
	p.routes = append(p.routes, p.grove.Routes)
	p.observers = append(p.observers, p.grove.Observe)
	p.background = append(p.background, p.grove.Recover)
	p.closers = append(p.closers, p.grove.Keep(p.ended, p.node))
}
