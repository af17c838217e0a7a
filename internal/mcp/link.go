package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/url"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/lang"
)

// handshakeVersion is the last version of the protocol that opens with "initialize".
const handshakeVersion = "2025-11-25"

// A link is one connection to a server, with its process if it has one.
type link struct {
	ctx  context.Context
	drop context.CancelCauseFunc
	// ready is closed once session can be used, and gone once all has ended.
	ready, gone chan struct{}
	session     *sdk.ClientSession
	program     *program
	stderr      tail
	// stale says that the server's tools have changed since they were listed.
	stale atomic.Bool
	// stateful says that a call may have left something in the server that stopping it would lose.
	stateful atomic.Bool

	mu       sync.Mutex
	requests int
	used     time.Time
	// progress shows the progress of each running call, by its token.
	progress map[string]func(*sdk.ProgressNotificationParams)
}

func newLink(life context.Context) *link {
	l := &link{ready: make(chan struct{}), gone: make(chan struct{}), used: time.Now(), progress: map[string]func(*sdk.ProgressNotificationParams){}}
	l.ctx, l.drop = context.WithCancelCause(life)
	return l
}

// open greets the server in the older way first, since many a server exits or
// says nothing at a method that it does not know.
func (s *server) open(l *link) error {
	err := s.greet(l, handshakeVersion)
	_, unreachable := errors.AsType[*url.Error](err)
	if refused := err != nil && !unreachable && !isHangUp(err) && l.ctx.Err() == nil; refused {
		l.program.stop()
		if newer := s.greet(l, ""); newer == nil || needsSignIn(newer) {
			return newer
		}
	}
	return err
}

func (s *server) greet(l *link, version string) (err error) {
	var transport sdk.Transport
	if s.settings.URL != "" {
		transport = s.remote()
	} else if transport, err = s.launch(l); err != nil {
		return err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "keel", Title: "Keel", Version: s.hub.Version}, &sdk.ClientOptions{
		Capabilities:                &sdk.ClientCapabilities{},
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { l.stale.Store(true) },
		ProgressNotificationHandler: l.report,
	})
	l.session, err = client.Connect(l.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	return err
}

func (l *link) offers() sdk.ServerCapabilities {
	return *cmp.Or(l.session.InitializeResult().Capabilities, &sdk.ServerCapabilities{})
}

// lose ends a link that broke. How its program exited says more than a closed pipe.
func (l *link) lose(err error) {
	if l.ctx.Err() != nil {
		return
	}
	if code := l.program.stop(); l.program != nil && (code != 0 || err == nil || isHangUp(err)) {
		err = lang.Errorf("it exited with code %d", code)
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The rest is the URL, and the SDK's own steps.
	}
	l.drop(cmp.Or(err, lang.Errorf("it closed the connection")))
}

func isHangUp(err error) bool {
	signs := []error{io.EOF, io.ErrUnexpectedEOF, io.ErrClosedPipe, os.ErrClosed, syscall.EPIPE, sdk.ErrConnectionClosed}
	return slices.ContainsFunc(signs, func(sign error) bool { return errors.Is(err, sign) })
}

func (l *link) close() {
	if l.program.stop(); l.session != nil {
		_ = l.session.Close() // The link has its cause already.
	}
}

// failure returns why the link ended, with the last that its program printed.
func (l *link) failure() error {
	cause := context.Cause(l.ctx)
	if printed := l.stderr.String(); printed != "" && cause != nil {
		return lang.Errorf("%w. It last printed:\n%s", cause, printed)
	}
	return cause
}

// hold keeps the link from counting as idle.
func (l *link) hold() (release func()) {
	count := func(n int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.requests, l.used = l.requests+n, time.Now()
	}
	count(1)
	return func() { count(-1) }
}

func (l *link) dropIfIdle() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.requests == 0 && time.Since(l.used) > idleAfter && !l.stateful.Load() {
		l.drop(errStopped)
	}
}

// dropIfHung tells a slow call from a dead server. Even a refusal is a sign of life.
func (l *link) dropIfHung(patience time.Duration) {
	ctx, cancel := context.WithTimeout(l.ctx, patience)
	defer cancel()
	if l.session.Ping(ctx, nil) != nil && ctx.Err() != nil {
		l.drop(lang.Errorf("it stopped answering, and was shut down"))
		<-l.gone
	}
}

// follow has show called with a call's progress, until unfollow returns.
func (l *link) follow(show func(*sdk.ProgressNotificationParams)) (token string, unfollow func()) {
	token = rand.Text()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.progress[token] = show
	return token, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.progress, token)
	}
}

func (l *link) report(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if token, _ := r.Params.ProgressToken.(string); l.progress[token] != nil {
		l.progress[token](r.Params)
	}
}
