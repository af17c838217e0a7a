package app

import "keel/internal/overview"

func addOverview(p *parts) {
	home := overview.Overview{
		Looks: overview.Looks{DB: p.db}, Journal: p.engine.Journal,
		Chats: p.office.Chats, Automations: p.scheduler, Plans: p.plans, Memories: p.shelf,
	}
	p.engine.Journal.Projections = append(p.engine.Journal.Projections, home.Project)
	p.routes = append(p.routes, home.Routes)
}
