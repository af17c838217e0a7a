package app

import (
	"context"
	"log/slog"
	"net"
	"time"

	"keel/internal/auth"
	"keel/internal/lanes"
	"keel/internal/secret"
)

// Guard returns the API as a listener may offer it. The address is what the
// listener was asked for.
func (a *App) Guard(address string, listener net.Listener, token string) (*auth.Guard, error) {
	a.vault.Keep(secret.TokenName, token)
	return a.door.Open(address, listener.Addr(), token, a.handler)
}

// Serve makes the app a lasting owner: it resumes all unfinished runs, and
// offers the API to whoever the guard lets in. It returns nil when ctx ends, or
// else why the app cannot go on.
func (a *App) Serve(ctx context.Context, listener net.Listener, guard *auth.Guard) error {
	if !a.engine.Quiet {
		if err := a.node.Serve(); err != nil {
			return err
		}
		for _, start := range a.starters {
			a.tasks.Go(start(a.ended))
		}
		for _, work := range a.background {
			a.tasks.Go(func() { work(a.ended) })
		}
	}
	a.servers.serve(listener, guard)
	if a.node != nil {
		a.tasks.Go(func() { a.engine.Share(a.ended) })
		a.tasks.Go(func() {
			for lanes.Sleep(a.ended, time.Second) { // It may have work and get no request.
				a.Config.Refresh()
			}
		})
	}
	a.tasks.Go(func() { a.engine.SweepTrash(a.ended) })
	a.tasks.Go(func() {
		if err := a.engine.Recover(a.ended); err != nil {
			slog.Error("cannot look for unfinished runs", "error", err)
			a.end(err)
		}
	})
	a.tasks.Go(func() {
		if err := guard.Prepare(a.ended); err != nil && a.Err() == nil {
			slog.Error("cannot clear away old sign-ins", "error", err)
		}
	})
	select {
	case <-ctx.Done():
		return nil
	case <-a.ended.Done():
		return a.Err()
	}
}
