// Package lsp lets a model ask language servers about code by the names of its symbols, and
// tells it of the errors that its edits cause. A server starts when it is first needed, in the
// sandbox, with the project read-only and no network. It is not trusted: what it points to is
// shown only as far as the session may read it, and what it would change is a plan for the gate.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"keel/internal/config"
	"keel/internal/workspace"
)

const (
	maxServers = 8
	// A server that has failed maxFailures times within failureMemory is left alone for the rest of that.
	maxFailures   = 3
	failureMemory = 5 * time.Minute
)

var (
	errClosed    = errors.New("Keel is shutting down")
	errForgotten = errors.New("the project was forgotten, so its language server was stopped")
	errVacated   = errors.New("the directory was removed, so its language server was stopped")
	errIdle      = errors.New("the language server was idle, and was stopped")
	errTimeout   = errors.New("timed out")
)

// A Pool holds the language servers of all sessions.
type Pool struct {
	Config *config.Store

	mu sync.Mutex
	// slots has the one that was used last at its end.
	slots  []*slot
	closed bool
}

// A slot has one server for a place at a time, and outlasts its crashes.
type slot struct {
	place
	ctx  context.Context // Ends when the slot is closed.
	stop context.CancelCauseFunc

	// The pool's lock guards these.
	users int
	idle  *time.Timer

	// Whoever holds turn has these, so that the server's documents are as that one needs them.
	turn     chan struct{}
	server   *server
	failures []time.Time
	failure  error

	mu sync.Mutex
	// accounts are by session.
	accounts map[string]*account
	// commanded says that a command has run in its directory since it was last used.
	commanded bool
}

// use gives work the server of a place to itself, up to date with the disk.
func (p *Pool) use(ctx context.Context, at place, work func(context.Context, *server) error) error {
	s, err := p.acquire(at)
	if err != nil {
		return err
	}
	defer p.release(s)
	return s.use(ctx, s.timeout(), work)
}

func (at place) same(s *slot) bool { return reflect.DeepEqual(at, s.place) }

func (p *Pool) list() []*slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.slots)
}

// acquire returns the slot of a place, which is not idle until it is released.
func (p *Pool) acquire(at place) (s *slot, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch i := slices.IndexFunc(p.slots, at.same); {
	case p.closed:
		return nil, errClosed
	case i >= 0:
		s = p.slots[i]
		p.slots = slices.Delete(p.slots, i, i+1)
	case len(p.slots) == maxServers:
		oldest := slices.IndexFunc(p.slots, func(s *slot) bool { return s.users == 0 })
		if oldest < 0 {
			return nil, fmt.Errorf("%d language servers are at work, which is the limit. Try again shortly", maxServers)
		}
		p.slots[oldest].close(errIdle)
		p.slots = slices.Delete(p.slots, oldest, oldest+1)
	}
	if s == nil {
		s = &slot{place: at, turn: make(chan struct{}, 1), accounts: map[string]*account{}}
		s.ctx, s.stop = context.WithCancelCause(context.Background())
		s.idle = time.AfterFunc(at.idleTime(), func() { p.remove(errIdle, func(other *slot) bool { return other == s && s.users == 0 }) })
	}
	s.users++
	p.slots = append(p.slots, s)
	return s, nil
}

func (p *Pool) release(s *slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.users--; s.ctx.Err() == nil {
		s.idle.Reset(s.idleTime())
	}
}

// remove closes some slots, and waits until their processes are gone.
func (p *Pool) remove(cause error, which func(*slot) bool) {
	var closing sync.WaitGroup
	defer closing.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.slots = slices.DeleteFunc(p.slots, func(s *slot) bool {
		if !which(s) {
			return false
		}
		closing.Go(func() { s.close(cause) })
		return true
	})
}

// Release ends the servers of a project. What they had yet to say is dropped.
func (p *Pool) Release(project string) {
	p.remove(errForgotten, func(s *slot) bool { return s.project == project })
}

// Vacate ends the servers in a directory that is to be removed.
func (p *Pool) Vacate(dir string) {
	p.remove(errVacated, func(s *slot) bool { return workspace.Contains(dir, s.view.Dir) })
}

// Close ends every server, and starts no more.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.remove(errClosed, func(*slot) bool { return true })
	return nil
}

func (s *slot) close(cause error) {
	s.stop(cause)
	s.idle.Stop()
	s.turn <- struct{}{} // It is never given back.
	s.retire()
}

func (s *slot) retire() {
	if s.server != nil {
		s.server.close()
		s.server = nil
	}
}

// use waits for the turn, and then gives the start and the work a limit of time.
func (s *slot) use(ctx context.Context, limit time.Duration, work func(context.Context, *server) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.ctx, func() { cancel(context.Cause(s.ctx)) })()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-time.After(limit):
		return fmt.Errorf("%s is still loading the project, or checking an edit. Use grep, or try again later", s.name)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	ctx, expire := context.WithTimeoutCause(ctx, limit, errTimeout)
	defer expire()

	err := s.revive(ctx)
	if err == nil {
		err = s.server.refresh(ctx)
	}
	if err == nil {
		err = work(ctx, s.server)
	}
	switch {
	case s.ctx.Err() != nil:
		return context.Cause(s.ctx)
	case errors.Is(err, errTimeout):
		return s.fail(fmt.Errorf("it did not answer within %.0f s, and was stopped. A large project may need a longer timeout in [lsp.%s]", limit.Seconds(), s.name))
	case errors.Is(err, errBroken):
		return s.fail(nil)
	}
	return err
}

// revive starts a server, unless the slot has one that is fit.
func (s *slot) revive(ctx context.Context) (err error) {
	s.mu.Lock()
	commanded := s.commanded
	s.commanded = false
	s.mu.Unlock()
	switch {
	case s.server == nil:
	case s.server.ended():
		_ = s.fail(nil) // It is told if this was once too often.
	case !s.server.ready || !s.server.process.Sound() || commanded && s.server.lacksPackages():
		s.retire()
	default:
		return nil
	}
	s.failures = slices.DeleteFunc(s.failures, func(at time.Time) bool { return time.Since(at) > failureMemory })
	if len(s.failures) >= maxFailures {
		return fmt.Errorf("%s has failed %d times, and is not started again for a few minutes. Use grep and the compiler. The last time, %w", s.name, len(s.failures), s.failure)
	}
	if s.server, err = start(s.place); err != nil {
		return err
	}
	return s.server.initialize(ctx)
}

// fail ends the server, and returns all that is known of what went wrong with it.
func (s *slot) fail(cause error) error {
	s.failure, s.failures = s.server.postmortem(cause), append(s.failures, time.Now())
	s.retire()
	return fmt.Errorf("the language server %s failed: %w", s.name, s.failure)
}
