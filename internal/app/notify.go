package app

import (
	"keel/internal/mandate"
	"keel/internal/notify"
	"keel/internal/overview"
)

func addNotifier(p *parts) {
	notifier := notify.New(p.db, p.engine.Journal, p.Config, overview.Looks{DB: p.db}.Seen, p.node)
	p.office.Announce = func(letter mandate.Letter, session string) {
		notifier.Announce(letter, session)
		p.board.Worked()
	}
	p.routes = append(p.routes, notifier.Routes)
	p.observers = append(p.observers, notifier.Observe)
	p.background = append(p.background, notifier.Run)
}
