package app

import (
	"context"

	"keel/internal/search"
)

func addSearch(p *parts) {
	events := p.engine.Journal
	p.index = search.New(search.Options{
		DB: p.db, Journal: events, Sources: &p.engine.Sources, Node: p.node,
		Model: func() string { return p.Config.Config().Routes.Embeddings },
		Embed: func(ctx context.Context, model string, texts []string) ([][]float32, error) {
			for i, text := range texts { // A query has passed through no journal.
				texts[i] = p.vault.Redact(text)
			}
			return p.models.Embed(ctx, model, texts)
		},
	})
	events.Projections = append(events.Projections, search.Project)
	p.purger.Sweeps = append(p.purger.Sweeps, p.index.Sweep)
	p.engine.Sources.Add(search.QuoteKind, p.index.Quote)
	p.agents.Abilities = append(p.agents.Abilities, p.index.Ability())
	p.commands.AddOne(p.index.Command)
	p.routes = append(p.routes, p.index.Routes)
	p.checks = append(p.checks, p.index.Examine)
	p.observers = append(p.observers, p.index.Observe)
	p.background = append(p.background, p.index.Run)
}
