package app

import (
	"context"

	"keel/internal/search"
)

func addSearch(p *parts) {
	events := p.engine.Journal
	index := search.New(search.Options{
		DB: p.db, Journal: events, Sources: &p.engine.Sources,
		Model: func() string { return p.Config.Config().Routes.Embeddings },
		Embed: func(ctx context.Context, model string, texts []string) ([][]float32, error) {
			for i, text := range texts { // A query has passed through no journal.
				texts[i] = p.vault.Redact(text)
			}
			return p.models.Embed(ctx, model, texts)
		},
	})
	events.Projections = append(events.Projections, search.Project)
	p.purger.Sweeps = append(p.purger.Sweeps, index.Sweep)
	p.engine.Sources.Add(search.QuoteKind, index.Quote)
	p.agents.Abilities = append(p.agents.Abilities, index.Ability())
	p.commands.AddOne(index.Command)
	p.routes = append(p.routes, index.Routes)
	p.checks = append(p.checks, index.Examine)
	p.observers = append(p.observers, index.Observe)
	p.background = append(p.background, index.Run)
}
