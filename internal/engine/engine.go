// Package engine turns inputs into answers. An input that it has accepted is on
// disk, and its run ends, whatever happens to the process in between.
//
// Each session has at most one driver. It folds the journal into a state
// (state.go), asks a pure function what to do (next.go), does it and appends
// the outcome (driver.go). Recovery is the same loop, started on old state.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"keel/internal/blob"
	"keel/internal/cluster"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/secret"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// Models finds the model for a request.
type Models interface {
	// Route resolves the choices of a request, its session, its project and its agent.
	Route(ctx context.Context, request, session model.Choice, project, agent string) (model.Route, error)
	// Open returns the model with a "provider/model" name.
	Open(name string) (model.Model, error)
}

// Agents says what a session's agent is, as of now. It is asked at every step.
type Agents interface {
	// Check reports why there is no agent with a name.
	Check(agent string) error
	// Mode returns that of an agent's new sessions.
	Mode(agent string) permission.Mode
	// Brief returns what a session's model is told before the history.
	Brief(context.Context, journal.Created) (prompt.Brief, error)
	// Kit returns all that it can call.
	Kit(journal.Created) tool.Kit
	// Expand adds to an input what its text invokes, such as a skill.
	Expand(journal.Created, journal.Input) (journal.Input, error)
}

// Options are what an engine works with.
type Options struct {
	Journal *journal.Journal
	Blobs   *blob.Store
	Gate    *tool.Gate
	Models  Models
	Agents  Agents
	Budget  func() Budget
	Rules   permission.Book
	Vault   *secret.Vault
	// Leader returns a project's present one, or "" if it has none.
	Leader func(ctx context.Context, project string) (string, error)
	// Patience returns how long a wait stays open.
	Patience func() time.Duration
	// Workspace returns the files that a session may use.
	Workspace func(journal.Created) workspace.Workspace
	// Forget lets go of whatever a deleted session held outside the journal.
	Forget func(session, family string, lastOfFamily bool) error
	// Purge clears the data directory of all that has been deleted. It reads the whole
	// database, so it is for those who delete to call once, when they are done.
	Purge func(context.Context) error
	// Titles reports whether conversations get their titles from a model.
	Titles func() bool
	// Quiet leaves interrupted runs alone until their session gets an input.
	Quiet bool

	// Epoch is the one in which this process owns every session, unless it is a Node.
	Epoch journal.Epoch
	Node  *cluster.Node
	// Places is how many conversations a node drives at once, and Waited is told how long one was queued.
	Places int
	Waited func(time.Duration)
	// Rooted reports whether a session has something on this node, such as a background job.
	Rooted func(session string) bool
}

// An Engine drives sessions.
type Engine struct {
	Options
	orders
	dispatcher
	// Sources and Recall are for features to set, before the first input. Recall returns the memories that a run is given.
	Sources prompt.Sources
	Recall  func(context.Context, journal.Created, journal.Input) ([]model.Quote, error)
	// Refer, likewise, adds to an input the files that its text refers to. files returns what the session can read.
	Refer func(ctx context.Context, session journal.Created, input journal.Input, files func() (workspace.Workspace, error)) journal.Input
	// Transcribe, likewise, returns what a recording says, on the account of a run.
	Transcribe func(ctx context.Context, run journal.RunID, recording []byte) (string, error)
	// Closing, likewise, returns the calls that must succeed before a run that may have changed something ends.
	Closing func(journal.Created) []model.Call

	sessions *cache
	// creating lets one of those who create the same key do it.
	creating singleflight.Group
	// parked holds the [lifetime] of each session's run that waits.
	parked sync.Map
	// stalling counts the drivers that wait for the journal to mend.
	stalling atomic.Int64
	// draining ends when no step may start, and alive when none may go on.
	draining, alive context.Context
	drain           context.CancelFunc
	kill            context.CancelCauseFunc
}

// New returns an engine that is ready for inputs.
func New(o Options) *Engine {
	e := &Engine{Options: o, sessions: newCache()}
	e.alive, e.kill = context.WithCancelCause(context.Background())
	e.draining, e.drain = context.WithCancel(e.alive)
	if e.orders = e.routeOrders(); e.Node != nil {
		e.joinCluster()
	}
	return e
}

// patrolEvery is how long after its time a wait may be found to have expired,
// if nobody looks at its run. No wait has a timer of its own.
const patrolEvery = time.Minute

// Recover resumes every run that an earlier owner left unfinished, and from then
// on those whose wait has expired, until ctx ends. It fails only at the start.
func (e *Engine) Recover(ctx context.Context) error {
	if err := e.resumeDue(ctx); err != nil {
		return err
	}
	every := patrolEvery
	if e.Node != nil { // A family that is claimed for one thing may have other work left, which no sweep can see.
		every = 2 * sweepDue
	}
	for lanes.Sleep(ctx, every) {
		if err := e.resumeDue(ctx); err != nil && ctx.Err() == nil {
			slog.Error("cannot look for expired waits", "error", err)
		}
	}
	return nil
}

func (e *Engine) resumeDue(ctx context.Context) error {
	due, err := e.Journal.Due(ctx)
	for _, each := range due {
		if !e.Node.Holds(lockOf(each.Family)) { // It is for another node, or for the queue.
			continue
		} else if err := e.Resume(ctx, each.Session); err != nil && ctx.Err() == nil {
			slog.Error("cannot resume a session", "session", each.Session, "error", err)
		}
	}
	return err
}

// Resume makes sure that a session's unfinished runs are being driven.
func (e *Engine) Resume(ctx context.Context, id string) error {
	if e.Quiet {
		return nil
	}
	err := e.with(ctx, id, func(s *session) error {
		s.wake()
		return nil
	})
	if isElsewhere(err) {
		return nil
	}
	return err
}

// Close lets the steps in progress finish for at most grace, and returns when
// all work has stopped. Unfinished runs stay in the journal for the next owner.
func (e *Engine) Close(grace time.Duration) {
	e.sessions.seal()
	if e.drain(); e.Node != nil {
		e.shedding.Kick("")
		defer e.shedding.Wait()
	}
	select {
	case <-e.Idle():
	case <-time.After(grace):
	}
	e.kill(errors.New("Keel is shutting down"))
	<-e.Idle()
	e.sessions.chores.Wait()
}

// Idle returns a channel that is closed when no session is being driven.
func (e *Engine) Idle() <-chan struct{} {
	_, resting := e.sessions.activity()
	return resting
}

// Driving returns the number of sessions whose work is moving on.
func (e *Engine) Driving() int {
	drivers, _ := e.sessions.activity()
	return max(0, drivers-int(e.stalling.Load()))
}

// Check reports why a turn could not run now, if it could not.
func (e *Engine) Check(context.Context) error {
	if err := e.accepting(); err != nil {
		return err
	}
	return e.Journal.Check(e.Epoch)
}

func (e *Engine) accepting() error {
	if e.draining.Err() != nil {
		return fault.Unavailable.Mark(lang.Errorf("Keel is shutting down; send this again once it is back."))
	}
	return nil
}

// with runs use on a session that exists, under its lock.
func (e *Engine) with(ctx context.Context, id string, use func(*session) error) error {
	return e.hold(id, func(s *session) error {
		if s.saved.seq == 0 {
			if err := s.load(ctx); err != nil {
				return err
			} else if s.saved.seq == 0 {
				return journal.NoSession(id)
			}
		}
		return use(s)
	})
}

// hold runs use under the lock of a session that may not be loaded.
func (e *Engine) hold(id string, use func(*session) error) error {
	s := e.sessions.acquire(id, func() *session {
		return &session{Engine: e, id: id, batch: newBatch()}
	})
	defer e.sessions.release(s)
	return s.locked(func() error {
		if s.closed != nil {
			return s.closed
		}
		return use(s)
	})
}
