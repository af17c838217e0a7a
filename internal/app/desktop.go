package app

import (
	"keel/internal/agent"
	"keel/internal/desktop"
)

func addDesktop(p *parts) {
	desk := &desktop.Desk{Config: p.Config, Backend: desktopBackend()}
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: desk.Kit()})
	p.observers, p.leavers, p.checks = append(p.observers, desk.Observe), append(p.leavers, desk.Forget), append(p.checks, desk.Examine)
}
