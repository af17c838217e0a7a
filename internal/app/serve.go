package app

import (
	"context"
	"log/slog"
	"net"

	"keel/internal/secret"
)

// Serve makes the app a lasting owner: it resumes all unfinished runs, and
// offers the API to whoever has the token. It returns nil when ctx ends, or
// else why the app cannot go on.
func (a *App) Serve(ctx context.Context, listener net.Listener, token string) error {
	a.vault.Keep(secret.TokenName, token)
	a.servers.serve(listener, a.door.Guard(token, a.handler), func() {})
	a.tasks.Go(func() {
		if err := a.engine.Recover(a.ended); err != nil {
			slog.Error("cannot look for unfinished runs", "error", err)
			a.end(err)
		}
	})
	select {
	case <-ctx.Done():
		return nil
	case <-a.ended.Done():
		return a.Err()
	}
}
