package mcp

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"keel/internal/config"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/mcp/oauth"
)

const (
	startTimeout = 30 * time.Second
	callTimeout  = 2 * time.Minute
	// pingTimeout is how long a server that let a call time out has to show that it lives.
	pingTimeout = 5 * time.Second
	// idleAfter is how long a server that holds nothing of value stays up unused.
	idleAfter = 10 * time.Minute
	// A start waits out a backoff up to shortBackoff, and fails at once during a longer one.
	shortBackoff   = 2 * time.Second
	longestBackoff = time.Minute
)

// errStopped ends a link with which nothing is wrong.
var errStopped = errors.New("stopped")

// A server is one table of the config, for as long as that stays the same.
type server struct {
	hub *Hub
	// id is the name as it appears in the names of tools.
	name, id string
	settings config.MCPServer
	// unusable is what is wrong with the settings, if anything is.
	unusable error
	account  *oauth.Account
	life     context.Context
	end      context.CancelCauseFunc

	// listing lets one caller at a time bring the catalogue up to date.
	listing  sync.Mutex
	amending sync.Mutex

	mu sync.Mutex
	// link is the latest, which may have ended.
	link *link
	// failures counts the links that have failed since one was ready.
	failures  int
	retryAt   time.Time
	catalogue *catalogue
	login     *oauth.Login
}

// retire ends the server for good. No goroutine of its own starts afterwards.
func (s *server) retire(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(cause)
}

func (s *server) timeout(usual time.Duration) time.Duration {
	return cmp.Or(time.Duration(s.settings.Timeout)*time.Second, usual)
}

// connect returns a link that is ready, and starts one if there is none.
func (s *server) connect(ctx context.Context) (*link, error) {
	l, err := s.ensureLink()
	if err != nil {
		return nil, s.explain(err)
	}
	select {
	case <-l.ready:
		return l, nil
	case <-l.gone:
		return nil, s.explain(l.failure())
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *server) ensureLink() (*link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settings.Disabled {
		return nil, lang.Errorf("it is switched off; remove `disabled` from its settings")
	}
	if err := cmp.Or(s.unusable, context.Cause(s.life)); err != nil {
		return nil, err
	}
	previous := s.link
	if previous != nil && previous.ctx.Err() == nil {
		return previous, nil
	}
	pause := time.Until(s.retryAt)
	if pause > shortBackoff {
		return nil, lang.Errorf("%w\nIt is tried again in %s, or now by `keel mcp reconnect %s`.", previous.failure(), pause.Round(time.Second), s.name)
	}
	l := newLink(s.life)
	s.link = l
	s.hub.tasks.Go(func() {
		defer close(l.gone)
		if previous != nil {
			<-previous.gone // It may hold a port or a lock.
		}
		if lanes.Sleep(l.ctx, pause) {
			s.run(l)
		}
	})
	return l, nil
}

// run is the life of a link.
func (s *server) run(l *link) {
	began, limit := time.Now(), s.timeout(startTimeout)
	late := time.AfterFunc(limit, func() {
		l.drop(lang.Errorf("it did not answer within %s of starting; if it is only slow, raise its timeout", limit))
	})
	err := s.open(l)
	if err == nil {
		err = s.list(l.ctx, l)
	}
	late.Stop()
	wasted := time.Since(began)
	if err == nil {
		wasted = 0
		s.forgive()
		close(l.ready)
		go func() { l.lose(l.session.Wait()) }()
		s.watch(l)
	}
	l.lose(err)
	l.close()
	s.holdBack(l.failure(), wasted)
}

// watch returns once the link has ended, which it sees to if the server is idle
// or has left the config.
func (s *server) watch(l *link) {
	for tick := time.Tick(time.Second); ; {
		select {
		case <-l.ctx.Done():
			return
		case <-tick:
			s.hub.current()
			l.dropIfIdle()
		}
	}
}

// holdBack delays the next start after a failure, by at least as long as this one
// kept its callers waiting in vain. To want a sign-in is no failure.
func (s *server) holdBack(cause error, wasted time.Duration) {
	if errors.Is(cause, errStopped) || needsSignIn(cause) || s.life.Err() != nil {
		return
	}
	slog.Warn("an MCP server failed", "server", s.name, "error", cause)
	s.mu.Lock()
	defer s.mu.Unlock()
	pause := wasted
	if s.failures++; s.failures > 1 {
		pause = lanes.Backoff(s.failures, wasted)
	}
	s.retryAt = time.Now().Add(min(pause, longestBackoff))
}

func (s *server) forgive() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures, s.retryAt = 0, time.Time{}
}

// stop ends the link and forgets its failures. It returns once no process is left.
func (s *server) stop() {
	s.mu.Lock()
	l := s.link
	s.mu.Unlock()
	if l != nil {
		l.drop(errStopped)
		<-l.gone
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failures, s.retryAt = 0, (time.Time{}); s.link == l {
		s.link = nil
	}
}

// use makes a request. It is made again only if the server turned it away unread.
func (s *server) use(ctx context.Context, request func(context.Context, *link) error) error {
	err := s.useOnce(ctx, request)
	if errors.Is(err, errForgotten) {
		err = s.useOnce(ctx, request)
	}
	return err
}

func (s *server) useOnce(ctx context.Context, request func(context.Context, *link) error) error {
	l, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer l.hold()()
	limit := s.timeout(callTimeout)
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()

	err = request(bounded, l)
	_, unreachable := errors.AsType[*url.Error](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(bounded.Err(), context.DeadlineExceeded):
		l.dropIfHung(min(limit, pingTimeout))
		err = lang.Errorf("it did not answer within %s", limit)
	case errors.Is(err, errForgotten) || needsSignIn(err):
		l.drop(err)
		return s.explain(err)
	case unreachable || l.ctx.Err() != nil || isHangUp(err):
		l.lose(err)
		<-l.gone
		err = l.failure()
	default:
		return s.explain(err)
	}
	return lang.Errorf("%w\nThe request may have had its effect, so it was not sent again.", s.explain(err))
}

func needsSignIn(err error) bool {
	_, refused := errors.AsType[*oauth.Challenge](err)
	return refused
}

// A failure is an error in words that can be shown.
type failure struct {
	text  string
	cause error
}

func (f failure) Error() string { return f.text }
func (f failure) Unwrap() error { return f.cause }

// explain says whose failure err is, without the secrets that a server may print.
func (s *server) explain(err error) error {
	if needsSignIn(err) {
		return failure{lang.T("The MCP server %s needs a sign-in: run `keel mcp login %[1]s` in a terminal.", s.name), err}
	}
	return failure{s.hub.Vault.Redact(lang.T("The MCP server %s failed: %v", s.name, err)), err}
}
