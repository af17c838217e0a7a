package app

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"keel/internal/journal"
)

// addIdling has a server give back its spare memory once it is at rest. Go would keep that for minutes, and after a large page or file it is a lot.
func addIdling(p *parts) {
	const rest = 2 * time.Second
	timer := time.AfterFunc(rest, func() {
		if p.engine.Driving() == 0 {
			runtime.GC() // What pools hold takes two collections.
			debug.FreeOSMemory()
		}
	})
	p.observers = append(p.observers, func(_ string, event journal.Event) {
		if _, ended := event.Body.(journal.Ended); ended {
			timer.Reset(rest)
		}
	})
	context.AfterFunc(p.ended, func() { timer.Stop() })
}
