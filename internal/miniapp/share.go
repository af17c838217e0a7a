package miniapp

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"keel/internal/cluster"
	"keel/internal/journal"
	"keel/internal/miniapp/runner"
)

// In a cluster, the node that has an app's process or is changing the app holds its lock. Other nodes send it their calls.
type shared struct {
	dispatch func(ctx context.Context, id string, e sentErrand) (sentResult, error)
	// evict returns once no other node has an app's process.
	evict func(ctx context.Context, id string) error
	tell  func(notice)
	jobs  *cluster.Duty
}

// A sentErrand is an [errand] on its way to another node, and a sentResult what came of it.
type (
	sentErrand struct {
		Handler          string
		Arguments        []json.RawMessage
		ReadOnly, Strict bool
		Payer            journal.RunID
		Limit            time.Duration
	}
	sentResult struct {
		runner.Outcome
		Thrown           *runner.Thrown
		Fetched, Stopped bool
	}
)

// A notice is a change to what nodes keep in memory of an app.
type notice struct {
	App string
	// Record says that the stored one is another, and Data that a page should look again.
	Record, Data, Wiped bool
	Line                *Line
	Badge               *string
	Trouble             *[2]string
	Running             *bool
}

func (r *Registry) share() {
	r.dispatch = cluster.Route(r.Node, "call an app", r.callFor)
	r.evict = cluster.Route(r.Node, "stop an app", r.stopFor)
	r.tell = cluster.Tell(r.Node, "apps", r.heed)
	r.jobs = r.Node.Duty("apps", func(string) { r.wake() })
	r.Node.OnGap(func() {
		go func() {
			ids, _ := r.storedIDs() // The next gap, or the next use, mends it.
			for _, id := range ids {
				r.heed(notice{App: id, Record: true, Data: true, Running: new(false)})
			}
		}()
	})
}

func (a *app) lock() string { return "app " + a.id }

// call runs a handler, in a process that is started if need be. Its error is a [*runner.Thrown] if the handler threw.
func (a *app) call(ctx context.Context, e errand) (result, error) {
	if a.Node == nil {
		return a.callHere(ctx, e)
	}
	sent := sentErrand{Handler: e.handler, ReadOnly: e.readOnly, Strict: e.strict, Payer: e.payer, Limit: e.limit}
	for _, argument := range e.arguments {
		text, err := json.Marshal(argument)
		if sent.Arguments = append(sent.Arguments, text); err != nil {
			return result{}, err
		}
	}
	got, err := a.dispatch(ctx, a.id, sent)
	if got.Thrown != nil {
		err = got.Thrown
	} else if got.Stopped {
		err = stopped()
	}
	return result{got.Outcome, got.Fetched}, err
}

func (r *Registry) callFor(ctx context.Context, id string, sent sentErrand) (sentResult, error) {
	a, err := r.place(id)
	if err != nil {
		return sentResult{}, err
	}
	e := errand{handler: sent.Handler, readOnly: sent.ReadOnly, strict: sent.Strict, payer: sent.Payer, limit: sent.Limit}
	for _, argument := range sent.Arguments {
		e.arguments = append(e.arguments, argument)
	}
	got, err := a.callHere(ctx, e)
	thrown, _ := errors.AsType[*runner.Thrown](err)
	return sentResult{got.Outcome, thrown, got.fetched, errors.Is(err, errStopped{})}, err
}

func (r *Registry) stopFor(_ context.Context, id string) error {
	a, err := r.place(id)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	release, err := a.take()
	if err == nil {
		a.stop(drain)
		release()
	}
	return err
}

// take makes the app this node's, and as the store has it. It needs the app's own lock.
func (a *app) take() (release func(), err error) {
	if a.Node == nil {
		return func() {}, nil
	}
	had := a.Node.Holds(a.lock())
	if err := a.Node.Take(a.lock()); err != nil {
		return nil, err
	}
	if release = func() { a.Node.Drop(a.lock()) }; !had {
		if err = a.reload(); err != nil {
			release()
		}
	}
	return release, err
}

// alone calls a function while no call of the app can begin, on any node.
func (a *app) alone(ctx context.Context, do func() error) error {
	for {
		a.mu.Lock()
		release, err := a.take()
		if err == nil {
			defer a.mu.Unlock()
			defer release()
			return do()
		}
		if a.mu.Unlock(); !errors.As(err, new(cluster.Elsewhere)) {
			return err
		} else if err := a.evict(ctx, a.id); err != nil {
			return err
		}
	}
}

// heed takes in another node's notice.
func (r *Registry) heed(n notice) {
	a, err := r.place(n.App)
	if err == nil && n.Record {
		err = a.reload()
		r.wake()
	}
	if err != nil {
		slog.Warn("cannot read an app that another node has changed", "app", n.App, "error", err)
		return
	}
	a.apply(n)
}
