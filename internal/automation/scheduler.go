package automation

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/store"
)

const (
	// nap is the longest sleep while anything is pending. Timers stand still in a suspend and
	// know nothing of a clock that is set, so the clock is read this often. The store is not.
	nap = 15 * time.Second
	// places is how many executions may have a session at work. Texts need none.
	places = 8
	// isPending chooses the automations that have a slot to come, as their index says it.
	isPending = `next_at > 0 AND NOT paused`
)

// Options are what a scheduler works with.
type Options struct {
	DB     *store.DB
	Office *mandate.Office
	Config *config.Store
	// Now reads the wall clock.
	Now func() time.Time
	// Changed is called after every change to an automation or an execution.
	Changed func()
	// Origin returns the address at which Keel is reached, or "" if it is not listening.
	Origin func() string
	Node   *cluster.Node
}

// A Scheduler keeps the automations, and fires them once it is started.
type Scheduler struct {
	Options
	// term marks the executions of this process.
	term  string
	began time.Time
	// news has a signal when the next due time may have changed.
	news chan struct{}
	// lanes carry on each automation's executions, one after another. They are nil unless it runs.
	lanes  atomic.Pointer[lanes.Lanes]
	places chan struct{}
	// steps holds what cancels the step that each lane is taking.
	steps sync.Map
	// duty has one node of a cluster keep the time. A job names an automation with an execution to look at.
	duty *cluster.Duty
}

// New returns a scheduler that has read nothing yet.
func New(o Options) *Scheduler {
	s := &Scheduler{Options: o, term: store.NewID(), began: time.Now(), news: make(chan struct{}, 1), places: make(chan struct{}, places)}
	if s.duty = o.Node.Duty("automations", func(id string) { s.wake(); s.interrupt(id) }); s.duty != nil {
		s.term = "cluster" // No execution is left for long without a node.
	}
	return s
}

// Start readies the scheduler to take triggers, and returns what fires the automations until ctx ends.
func (s *Scheduler) Start(ctx context.Context) (run func()) {
	if s.duty == nil {
		return s.start(ctx)
	}
	return func() { s.duty.Hold(ctx, func(ctx context.Context) { s.start(ctx)() }) }
}

func (s *Scheduler) start(ctx context.Context) (run func()) {
	working := lanes.New(ctx, func(id string) { s.attend(ctx, id) })
	s.lanes.Store(working)
	return func() {
		defer working.Wait()
		s.keepTime(ctx)
	}
}

func (s *Scheduler) accepting() error {
	switch {
	case s.lanes.Load() != nil, s.duty != nil && !s.Office.Engine.Quiet:
		return nil
	case s.Office.Engine.Quiet:
		return fault.Unavailable.Mark(lang.Errorf("No automation runs while KEEL_QUIET is set."))
	}
	return fault.Unavailable.Mark(lang.Errorf("Automations run only while `keel serve` does, and it is not running."))
}

func (s *Scheduler) keepTime(ctx context.Context) {
	resumed := false
	for failures := 0; ctx.Err() == nil; {
		due, err := s.fireDue(ctx)
		if err == nil && !resumed { // After firing, so that the first slots need not wait for it.
			err = s.resume(ctx)
			resumed = err == nil
		}
		if err == nil {
			failures = 0
			s.sleepUntil(ctx, due)
		} else if ctx.Err() == nil {
			slog.Error("cannot fire the automations that are due", "error", err)
			lanes.Sleep(ctx, lanes.Backoff(failures, 0))
			failures++
		}
	}
}

// resume takes up the executions that an earlier process left.
func (s *Scheduler) resume(ctx context.Context) error {
	open, err := store.All(ctx, s.DB, store.Column[string], `SELECT automation_id FROM executions WHERE `+isOpen)
	for _, id := range open {
		s.kick(id)
	}
	return err
}

// sleepUntil returns when a time has come, when there is news, or when the clock has been set back.
func (s *Scheduler) sleepUntil(ctx context.Context, due time.Time) {
	for now, before := s.wall(), (time.Time{}); !now.Before(before) && (due.IsZero() || now.Before(due)); now, before = s.wall(), now {
		var alarm <-chan time.Time
		if !due.IsZero() {
			alarm = time.After(min(due.Sub(now), nap))
		}
		select {
		case <-alarm:
		case <-s.news:
			return
		case <-ctx.Done():
			return
		}
	}
}

// wall drops the monotonic reading, by which times would otherwise be compared.
func (s *Scheduler) wall() time.Time { return s.Now().Round(0) }

func (s *Scheduler) wake() {
	select {
	case s.news <- struct{}{}:
	default:
	}
}

// kick has an automation's executions looked at, by this process or else by the next that serves.
func (s *Scheduler) kick(id string) {
	if working := s.lanes.Load(); working != nil {
		working.Kick(id)
	}
}

// interrupt makes a lane read its execution again.
func (s *Scheduler) interrupt(id string) {
	if cancel, ok := s.steps.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
	s.kick(id)
}

func (s *Scheduler) write(change func(*store.Tx) error) error {
	defer s.Changed()
	return s.DB.Write(change)
}
