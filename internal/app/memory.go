package app

import "keel/internal/memory"

func addMemory(p *parts) {
	p.shelf = &memory.Shelf{DB: p.db, Engine: p.engine, Config: p.Config, CheckProject: p.projects.Check, Changed: p.board.Worked}
	p.shelf.Share(p.node)
	p.engine.Recall = p.shelf.Recall
	p.engine.Sources.Add(memory.QuoteKind, p.shelf.Quote)
	p.engine.Journal.Projections = append(p.engine.Journal.Projections, p.shelf.Project)
	p.engine.Journal.Farewells = append(p.engine.Journal.Farewells, p.shelf.Farewell)
	p.agents.Abilities = append(p.agents.Abilities, p.shelf.Ability())
	p.observers = append(p.observers, p.shelf.Observe)
	p.routes = append(p.routes, p.shelf.Routes)
	p.commands.Add(p.shelf.Commands)
}
