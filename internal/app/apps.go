package app

import (
	"os"
	"time"

	"keel/internal/miniapp"
)

// addApps comes after the other watchers, so that a hook sees only the calls that they let through.
func addApps(p *parts) {
	idle, _ := time.ParseDuration(os.Getenv("KEEL_APP_IDLE")) // Or else it is the usual.
	apps := miniapp.New(miniapp.Options{
		DB: p.db, Home: p.home, Engine: p.engine, Transcribe: p.engine.Transcribe, Changed: p.board.AppChanged, Idle: idle, Safe: p.safe, Node: p.node,
	})
	p.apps = apps
	p.agents.Abilities = append(p.agents.Abilities, apps.Ability())
	p.engine.Gate.Watchers = append(p.engine.Gate.Watchers, apps.Watcher())
	p.commands.AddListedSource(apps.Commands)
	p.routes = append(p.routes, apps.Routes)
	p.checks = append(p.checks, apps.Examine)
	p.background = append(p.background, apps.RunJobs)
	p.closers = append(p.closers, apps.Close)
}
