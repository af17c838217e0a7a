package app

import (
	"cmp"
	"context"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/search"
	"keel/internal/usage"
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
	} else if err := p.checkShare(ctx, client.Name()); err != nil {
		return nil, err
	}
	for i, text := range texts { // A query has passed through no journal.
		texts[i] = p.vault.Redact(text)
	}
	vectors, used, err := client.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	return vectors, p.engine.Spend(ctx, journal.RunID{}, client, used)
}

// checkShare keeps a model to half of each daily cap. A long history is embedded unasked,
// and would else spend each day's cap at midnight, before its owner had said a word.
func (p *parts) checkShare(ctx context.Context, name string) error {
	b := p.engine.Budget()
	if b.DailyTokens == 0 && b.DailyDollars == 0 {
		return nil
	}
	today, err := usage.Ledger{DB: p.db}.Today(ctx)
	for _, row := range today {
		if row.Model == name && (b.DailyTokens > 0 && 2*row.Usage.Input >= b.DailyTokens || b.DailyDollars > 0 && 2*row.Cost >= b.DailyDollars) {
			return lang.Errorf("Embeddings have had their half of today's limit, and go on tomorrow.")
		}
	}
	return err
}
