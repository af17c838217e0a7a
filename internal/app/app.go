// Package app assembles Keel by hand. It is the only package that knows all the
// others: a new feature is a new package, plus a line here.
package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"keel/internal/auth"
	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/logs"
	"keel/internal/secret"
)

// grace is how long a shutdown lets the steps in progress finish, on one machine.
const grace = 5 * time.Second

// Options say how a process owns the data directory.
type Options struct {
	Home home.Dir
	// Node is this process's name in a cluster, whose nodes share the directory.
	Node string
	// Command names the process to others that want the directory.
	Command string
	// Patience is how long to wait for another process to let go.
	Patience time.Duration
	// Brief says that the process will leave as soon as its work is done, so it
	// starts nothing that nobody waits for.
	Brief bool
	// Safe keeps every app and extension off that is not built in.
	Safe bool
	// Terminal gets a copy of the log.
	Terminal io.Writer
	// Lender, if set, has the providers and their keys.
	Lender *config.Store
	// Observers get each event that reaches the disk, and must not block.
	Observers []func(session string, event journal.Event)
}

// An App is the owner of a data directory. From the moment it is open, other
// commands reach it through the private socket, and it drives their sessions.
type App struct {
	Config *config.Store

	engine  *engine.Engine
	node    *cluster.Node
	grace   time.Duration
	vault   *secret.Vault
	door    *auth.Door
	handler http.Handler
	servers *servers
	// ended has the cause once the app cannot go on.
	ended context.Context
	end   context.CancelCauseFunc
	tasks sync.WaitGroup
	// observers get each event that reaches the disk, and must not block.
	observers []func(session string, event journal.Event)
	// background is the work of a lasting owner that is not quiet. Each returns when its context ends.
	background []func(context.Context)
	// starters make such work, and are called before any request is served.
	starters []func(context.Context) func()
	// handovers report whether work is between one run and the next.
	handovers []func() bool
	// closers undo the opening, last first.
	closers []func() error
}

// Open takes the data directory and assembles Keel in it. If another process
// has it, the error is a [*home.OwnedError], and nothing has been touched.
func Open(ctx context.Context, o Options) (_ *App, err error) {
	if err := Format().Reads(o.Home.Format(), string(o.Home)); err != nil {
		return nil, err
	}
	if o.Home, err = o.Home.Create(); err != nil {
		return nil, err
	}
	local := o.Home.Node(o.Node)
	if err := os.MkdirAll(string(local), 0o700); err != nil {
		return nil, err
	}
	lock, err := local.Lock(o.Command, o.Patience)
	if err != nil {
		return nil, err
	}
	settings, err := config.Open(string(o.Home))
	if err != nil {
		return nil, errors.Join(err, lock.Release())
	}
	settings.Borrow(o.Lender)
	a := &App{Config: settings, vault: NewVault(o.Home, settings), grace: grace, observers: slices.Clone(o.Observers)}
	a.closers = []func() error{lock.Release, logs.Start(local.Log(), o.Terminal, a.vault).Close}
	a.ended, a.end = context.WithCancelCause(context.Background())
	if err := a.assemble(ctx, o); err != nil {
		return nil, errors.Join(err, a.undo())
	}
	socket, err := lock.Listen()
	if err != nil {
		return nil, errors.Join(err, a.undo())
	}
	a.servers = newServers(settings, a.vault, a.end)
	a.servers.serve(socket, a.handler)
	a.tasks.Go(func() { a.abandon(lock.Watch(a.ended)) })
	a.tasks.Go(func() {
		if a.node.AwaitLoss(a.ended) {
			a.abandon(fault.Unavailable.Mark(ErrCutOff))
		}
	})
	return a, nil
}

// abandon ends the app for a cause, if there is one. Another owner may have begun, so nothing may finish.
func (a *App) abandon(cause error) {
	if cause != nil {
		a.end(cause)
		a.engine.Close(0)
	}
}

// Err returns why the app cannot go on, or nil while it can.
func (a *App) Err() error { return context.Cause(a.ended) }

// Linger waits until no client is being served and no run is being driven, or
// ctx ends. A temporary owner does so before it closes.
func (a *App) Linger(ctx context.Context) {
	for pause := 100 * time.Microsecond; a.working(); pause = min(2*pause, 50*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		case <-a.ended.Done():
			return
		}
	}
}

func (a *App) working() bool {
	return a.servers.active() > 0 || a.engine.Driving() > 0 || slices.ContainsFunc(a.handovers, func(busy func() bool) bool { return busy() })
}

// Close stops all work and gives up the data directory. What is unfinished
// stays in the journal, for the next owner.
func (a *App) Close() error {
	a.node.Leave()
	a.servers.close(a.closeEngine)
	a.end(errors.New("closed"))
	a.tasks.Wait()
	return a.undo()
}

// closeEngine leaves behind a call that a dead mount holds, since nothing can end that. It is then as after a crash.
func (a *App) closeEngine() {
	closed := make(chan struct{})
	go func() {
		a.engine.Close(a.grace)
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(a.grace + grace):
		slog.Warn("some work could not be stopped, and is left for the next start")
	}
}

func (a *App) undo() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
