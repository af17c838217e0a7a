package app

import "keel/internal/checkpoint"

func addCheckpoints(p *parts) {
	p.checkpoints = &checkpoint.Keeper{Data: string(p.home), Blobs: p.engine.Blobs}
	events := p.engine.Journal
	events.Projections, events.Farewells = append(events.Projections, p.checkpoints.Project), append(events.Farewells, p.checkpoints.Farewell)
	p.engine.Gate.Watchers = append(p.engine.Gate.Watchers, p.checkpoints.Watcher())
	p.projects.Removed = p.checkpoints.ForgetProject
}
