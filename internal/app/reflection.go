package app

import "keel/internal/reflection"

func addReflection(p *parts) {
	hub := p.office.Chats
	reflector := reflection.New(reflection.Options{DB: p.db, Engine: p.engine, Config: p.Config, Shelf: p.shelf, Place: p.projects.Place, Offer: hub.Offer, Node: p.node})
	hub.Candidates = reflection.Candidates{Shelf: p.shelf}
	p.shelf.Erasers = append(p.shelf.Erasers, hub.Unsay)
	p.engine.Sources.Add(reflection.QuoteKind, reflector.Quote)
	p.routes = append(p.routes, reflector.Routes)
	p.commands.AddOne(reflector.Command)
	p.checks = append(p.checks, reflector.Examine)
	p.background = append(p.background, reflector.Run)
}
