package app

import (
	"keel/internal/reference"
	"keel/internal/room"
)

func addRooms(p *parts) {
	house := room.House{DB: p.db, Engine: p.engine, Agents: p.agents, Projects: p.projects}
	p.engine.Sources.Add(room.QuoteKind, house.Quote)
	p.engine.Journal.Farewells = append(p.engine.Journal.Farewells, room.Farewell)
	p.agents.Abilities = append(p.agents.Abilities, house.Ability())
	p.engine.Refer = reference.Resolver{Addresses: house.Addresses}.Resolve // Both begin with an @.
	p.commands.AddOne(house.Command)
	p.routes = append(p.routes, house.Routes)
}
