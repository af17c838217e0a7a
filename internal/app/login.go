package app

import (
	"context"

	"keel/internal/channel/login"
)

func addLogin(p *parts) {
	desk := &login.Desk{Config: p.Config, Vault: p.vault, Platforms: platforms, Go: func(work func(context.Context)) {
		p.tasks.Go(func() { work(p.ended) })
	}}
	p.routes = append(p.routes, desk.Routes)
}
