package app

import (
	"cmp"
	"context"

	"keel/internal/journal"
	"keel/internal/search"
)

func addSearch(p *parts) {
	events := p.engine.Journal
	p.index = search.New(search.Options{
		DB: p.db, Journal: events, Sources: &p.engine.Sources, Node: p.node,
		Model: func() string { return p.Config.Config().Routes.Embeddings },
		Embed: p.embed,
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

// embed asks a model for vectors, within the day's cap and on its account.
func (p *parts) embed(ctx context.Context, name string, texts []string) ([][]float32, error) {
	client, err := p.models.Client(name)
	if err := cmp.Or(err, p.engine.CheckCaps(ctx, journal.RunID{})); err != nil {
		return nil, err
	}
	for i, text := range texts { // A query has passed through no journal.
		texts[i] = p.vault.Redact(text)
	}
	vectors, usage, err := client.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	return vectors, p.engine.Spend(ctx, journal.RunID{}, client, usage)
}
