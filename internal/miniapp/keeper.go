package miniapp

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/miniapp/runner"
	"keel/internal/store"
)

const (
	callTime = 5 * time.Minute
	// migrating limits the migrations of real data.
	migrating = 5 * time.Minute
	// drain is how long a change to an app waits for its calls.
	drain = 5 * time.Second
	// strikes is how many failures in a row switch an app off.
	strikes = 3
)

// errStopped is the cause of a call that Keel cut off.
type errStopped struct{}

func (errStopped) Error() string {
	return lang.T("The app was stopped while it worked, and may have done part of that.")
}

func stopped() error { return fault.Unavailable.Mark(errStopped{}) }

// A keeper is an app's process, which it has only while it is in use.
type keeper struct {
	tenure  *tenure
	running atomic.Bool
	// failures counts those in a row, by [errand.tally].
	failures map[string]int
}

// A tenure is one process.
type tenure struct {
	*runner.Process
	// calls are those that it has been given, and busy counts them under the app's lock.
	calls sync.WaitGroup
	busy  int
	idle  *time.Timer
	// release lets another node have the app.
	release func()
}

// An errand is one call of a handler.
type errand struct {
	handler   string
	arguments []any
	readOnly  bool
	// payer is the run that its requests are counted against, if there is one.
	payer journal.RunID
	// limit replaces callTime.
	limit time.Duration
	// strict counts any failure against the app, and not only a crash.
	strict bool
}

// tally names the count that its failures go to. Each hook has its own, or one that works would hide one that never does.
func (e errand) tally() string {
	if e.strict {
		return e.handler
	}
	return ""
}

// A result is what came of an errand.
type result struct {
	runner.Outcome
	// fetched says that it may hold text from the web.
	fetched bool
}

func (a *app) callHere(ctx context.Context, e errand) (result, error) {
	t, s, err := a.enter(ctx)
	if err != nil {
		return result{}, err
	}
	limit := cmp.Or(e.limit, callTime)
	bounded, cancel := context.WithTimeoutCause(ctx, limit, errLate(limit))
	defer cancel()
	grant := &grant{app: a, Capabilities: s.Manifest.Capabilities, errand: e}
	outcome, err := t.Call(bounded, runner.Call{Handler: e.handler, Arguments: e.arguments, ReadOnly: e.readOnly, Answer: grant.answer})
	t.calls.Done()
	if size := len(outcome.Value); size > 2*runner.MaxValue || size > runner.MaxValue && e.handler != "routes" { // A body is in base64.
		err = &runner.Thrown{Message: lang.T("Its result is over the limit of %d MB.", runner.MaxValue>>20)}
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if t.busy--; t.busy == 0 {
		t.idle.Reset(a.Idle)
	}
	if ctx.Err() == nil || err == nil {
		err = a.judge(t, e, err)
	}
	return result{outcome, grant.fetched.Load()}, err
}

type errLate time.Duration

func (e errLate) Error() string { return lang.T("it took over %s", time.Duration(e)) }

// enter returns the process with one more call counted.
func (a *app) enter(ctx context.Context) (*tenure, *state, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.tenure != nil && a.tenure.Ended() {
		a.stop(0)
	}
	if a.tenure == nil {
		release, err := a.take()
		if err != nil {
			return nil, nil, err
		} else if err := a.begin(ctx); err != nil {
			release()
			return nil, nil, err
		}
		a.tenure.release = release
	}
	a.tenure.calls.Add(1)
	a.tenure.busy++
	return a.tenure, a.state.Load(), nil
}

// begin starts the process, if the app is on. Whatever switches it off stops that.
func (a *app) begin(ctx context.Context) error {
	s := a.state.Load()
	if err := s.usable(a.id); err != nil {
		return err
	} else if a.closed.Load() {
		return stopped()
	} else if err := a.start(ctx, s); err != nil {
		return a.judge(nil, errand{handler: "start"}, err)
	}
	return nil
}

func (a *app) start(ctx context.Context, s *state) error {
	code, err := a.code(ctx, s.Digest)
	if err != nil {
		return err
	}
	process, err := a.open(ctx, code, s.Data, a.hear)
	if err != nil {
		return err
	}
	t := &tenure{Process: process}
	t.idle = time.AfterFunc(a.Idle, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.tenure == t && t.busy == 0 {
			a.stop(0)
		}
	})
	a.tenure = t
	a.announce(notice{Running: new(true)})
	a.Changed(false)
	return nil
}

// open runs some code on one of the app's databases.
func (a *app) open(ctx context.Context, code code, database string, heard func(runner.News)) (*runner.Process, error) {
	if err := os.MkdirAll(a.Home.AppData(a.id), 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(a.Home.AppData(a.id), database)
	return runner.Start(ctx, runner.Setup{Database: path, Migrations: code.Migrations, Migrating: migrating, Module: code.Server, Heard: heard})
}

// stop ends the process, once its calls have or its patience has. It needs the lock, so no others begin.
func (a *app) stop(patience time.Duration) {
	t := a.tenure
	if t == nil {
		return
	}
	end := func() { t.Close(stopped()) }
	defer time.AfterFunc(patience, end).Stop()
	t.calls.Wait()
	end()
	t.idle.Stop()
	a.tenure = nil
	a.announce(notice{Running: new(false)})
	t.release()
	a.Changed(false)
}

// judge keeps count of an app's failures, and returns one as its caller is to hear of it. It needs the lock.
func (a *app) judge(t *tenure, e errand, err error) error {
	thrown, threw := errors.AsType[*runner.Thrown](err)
	_, crashed := errors.AsType[runner.Crash](err)
	_, late := errors.AsType[errLate](err)
	switch {
	case err == nil, threw && thrown.Status != 0:
		delete(a.failures, "")
		delete(a.failures, e.tally())
		return err
	case !threw && !crashed && !late:
		return err
	}
	a.note(e.handler + ": " + err.Error())
	if (crashed || e.strict) && a.tenure == t { // The calls of one process fail together, and count once.
		if crashed {
			a.stop(0)
		}
		a.complain(e.handler, err.Error())
		if a.failures[e.tally()]++; a.failures[e.tally()] >= strikes {
			return a.breakDown(err)
		}
	}
	if threw {
		return err
	}
	return fault.Unavailable.Mark(lang.Errorf("The app %s failed: %w", a.id, err))
}

func (a *app) breakDown(cause error) error {
	slog.Error("an app keeps failing, and is switched off", "app", a.id, "error", cause)
	a.stop(0)
	kept := a.state.Load().record
	kept.Broken = a.problem()
	clear(a.failures)
	return cmp.Or(a.commit(kept, func(*store.Tx) {}), a.state.Load().usable(a.id))
}
