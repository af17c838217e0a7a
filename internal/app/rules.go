package app

import (
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/rules"
)

func addRules(p *parts) {
	warden := rules.Warden{Journal: p.engine.Journal, Touched: p.languages.Touched}
	p.engine.Gate.Watchers = append(p.engine.Gate.Watchers, warden.Watcher())
	p.engine.Closing = func(session journal.Created) []model.Call { return rules.Closing(p.engine.Workspace(session)) }
	p.addGroup(rules.Group).Inherent = true
}
