package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/secret"
)

// servers runs the API's listeners. They limit how long headers may take and
// nothing else, since a response lasts as long as the run that it follows.
type servers struct {
	settings *config.Store
	failed   func(error)
	requests atomic.Int64
	// open is the context of every request.
	open     context.Context
	hangUp   context.CancelFunc
	running  []*http.Server
	finished sync.WaitGroup
}

func newServers(settings *config.Store, vault *secret.Vault, failed func(error)) *servers {
	s := &servers{settings: settings, failed: failed}
	s.open, s.hangUp = context.WithCancel(endpoint.WithVault(context.Background(), vault))
	return s
}

// serve answers on a listener, always by the settings that are on disk.
func (s *servers) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/events") { // A follower resumes with the next owner, and may never leave.
				s.requests.Add(1)
				defer s.requests.Add(-1)
			}
			s.settings.Refresh()
			handler.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       10 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return s.open },
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
	}
	s.running = append(s.running, server)
	s.finished.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.failed(err)
		}
	})
}

// active returns the number of requests being served, event streams aside.
func (s *servers) active() int64 { return s.requests.Load() }

// close refuses new connections, runs drain while the open ones still hear of
// its work, and then ends them.
func (s *servers) close(drain func()) {
	patience, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	for _, server := range s.running {
		s.finished.Go(func() {
			if server.Shutdown(patience) != nil {
				_ = server.Close() // Its listener is closed already.
			}
		})
	}
	drain()
	s.hangUp()
	defer time.AfterFunc(time.Second, giveUp).Stop()
	s.finished.Wait()
}
