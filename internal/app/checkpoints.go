package app

import "keel/internal/checkpoint"

func addCheckpoints(p *parts) {
	keeper := &checkpoint.Keeper{Data: string(p.home), Node: p.name, Blobs: p.engine.Blobs}
	events := p.engine.Journal
	events.Projections, events.Farewells = append(events.Projections, keeper.Project), append(events.Farewells, keeper.Farewell)
	p.engine.Gate.Watchers = append(p.engine.Gate.Watchers, keeper.Watcher())
	p.projects.Removed = keeper.ForgetProject
	closed := p.grove.Closed
	p.grove.Closed = func(dir string) { closed(dir); keeper.Forget(dir) }
}
