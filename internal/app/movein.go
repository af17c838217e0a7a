package app

import "keel/internal/movein"

func addMovingIn(p *parts) {
	mover := &movein.Mover{
		Home: p.home, DB: p.db, Config: p.Config, Vault: p.vault,
		Shelf: p.shelf, Skills: p.library, Scheduler: p.scheduler, Platforms: platforms,
	}
	p.routes = append(p.routes, mover.Routes)
}
