package app

import (
	"keel/internal/inspect"
	"keel/internal/model"
	"keel/internal/model/provider"
	"keel/internal/usage"
)

func addInspector(p *parts) {
	blobs := p.engine.Blobs
	inspector := inspect.Inspector{Journal: p.engine.Journal, Blobs: blobs, Encoder: func(recipe []byte) (model.Encoder, error) {
		return provider.FromRecipe(recipe, blobs.Get)
	}}
	ledger := usage.Ledger{DB: p.db}
	p.routes = append(p.routes, inspector.Routes, ledger.Routes)
	p.commands.Add(ledger.Command())
}
