package app

import "keel/internal/notify"

func addNotifier(p *parts) {
	notifier := notify.New(p.db, p.engine.Journal, p.Config)
	p.routes = append(p.routes, notifier.Routes)
	p.observers = append(p.observers, notifier.Observe)
	p.background = append(p.background, notifier.Run)
}
