package app

import (
	"keel/internal/agent"
	"keel/internal/plan"
)

func addPlans(p *parts) {
	p.plans = &plan.Desk{DB: p.db, Engine: p.engine, Office: p.office, Changed: p.board.Worked}
	p.plans.Share(p.node)
	p.agents.Abilities = append(p.agents.Abilities, agent.Ability{Kit: p.plans.Kit()})
	p.engine.Journal.Projections = append(p.engine.Journal.Projections, plan.Project)
	p.leavers = append(p.leavers, p.plans.Forget)
	p.commands.Add(p.plans.Commands)
	p.routes = append(p.routes, p.plans.Routes)
	p.observers = append(p.observers, p.plans.Observe)
	p.background = append(p.background, p.plans.Run)
}
