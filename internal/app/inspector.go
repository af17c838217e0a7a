package app

import (
	"context"
	"slices"

	"keel/internal/doctor"
	"keel/internal/inspect"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/provider"
	"keel/internal/usage"
)

func addInspector(p *parts) {
	blobs := p.engine.Blobs
	inspector := inspect.Inspector{Journal: p.engine.Journal, Blobs: blobs, Sources: &p.engine.Sources, Encoder: func(recipe []byte) (model.Encoder, error) {
		return provider.FromRecipe(recipe, blobs.Get)
	}}
	ledger := usage.Ledger{DB: p.db}
	p.routes = append(p.routes, inspector.Routes, ledger.Routes)
	p.commands.AddOne(ledger.Command)
	p.checks = append(p.checks, func(ctx context.Context) []doctor.Check { return checkPrices(ctx, p) })
}

// checkPrices warns of each model on which a cap in dollars has no hold.
func checkPrices(ctx context.Context, p *parts) (checks []doctor.Check) {
	if budget := p.Config.Config().Budget; budget.Dollars == 0 && budget.DailyDollars == 0 {
		return nil
	}
	route, _ := p.models.Route(ctx, model.Choice{}, model.Choice{}, "", "") // The models' own check says why there is none.
	routes := p.Config.Config().Routes
	for _, name := range slices.Concat(route.Models, []string{route.Helper}, routes.Vision, routes.Image, routes.Transcription, routes.Speech, []string{routes.Embeddings}) {
		if m, err := p.models.Open(name); err == nil && !m.Traits().Priced {
			checks = append(checks, doctor.Check{Name: "budget", OK: true, Warning: true, Detail: lang.T("The price of %s is not known, so no limit in dollars counts it. Give its price in Settings under Models, on its provider's page, or set a limit in tokens.", name)})
		}
	}
	return checks
}
