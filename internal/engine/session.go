package engine

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"keel/internal/journal"
	"keel/internal/prompt"
)

// A session is a journal that this process owns, with its folded state.
//
// Events are staged as they happen, and committed together just before
// anything depends on them: an acknowledgement, a request, an effect, the end
// of a run. That is what lets a plain turn cost two syncs.
type session struct {
	*Engine
	id string
	// users counts those who hold the session. The engine's cache guards it.
	users int
	// family is nil unless this is a node that owns it. It is set under both locks.
	family *family

	mu    sync.Mutex
	epoch journal.Epoch
	// saved is the state on disk, and state is that plus the staged events.
	saved, state state
	staged       []journal.Event
	// batch is the commit that the staged events will be part of.
	batch *batch
	// stalled says that the last commit failed.
	stalled bool
	// closed is why this object may do no more work, if that is so.
	closed error

	// driver is nil unless one is running, and is closed when that one returns.
	driver  chan struct{}
	life    lifetime
	builder *prompt.Builder
	// tended is the event up to which its children have been looked after, or 0 if they have news.
	tended int64
	// titling says that a title is being asked for.
	titling bool
	// refolds counts the times that the history was made afresh. What a model made of it meanwhile is void.
	refolds int
}

// A batch is one attempt to commit.
type batch struct {
	done chan struct{}
	err  error
}

func newBatch() *batch { return &batch{done: make(chan struct{})} }

func (s *session) load(ctx context.Context) error {
	if err := s.claim(ctx, ""); err != nil {
		return err
	}
	folded, err := fold(ctx, s.Journal, s.id)
	if err != nil {
		return err
	}
	s.saved, s.state = folded, folded
	return nil
}

// stage makes events part of the state. The next commit makes them durable.
func (s *session) stage(run int, bodies ...journal.Body) {
	for _, body := range bodies {
		s.stageAt(time.Now(), run, body)
	}
}

func (s *session) stageAt(at time.Time, run int, body journal.Body) {
	event := journal.Event{Seq: s.state.seq + 1, Run: run, At: at.Truncate(time.Microsecond), Body: body}
	s.state.apply(event)
	s.staged = append(s.staged, event)
}

// commit writes the staged events.
func (s *session) commit() error {
	if s.closed != nil || len(s.staged) == 0 {
		return s.closed
	}
	err := s.Journal.Append(s.id, s.epoch, s.staged, s.dispatch)
	s.settle(err)
	if s.stalled = err != nil; !s.stalled {
		if parent := s.state.created.Parent; parent != "" && slices.ContainsFunc(s.staged, isNews) {
			s.nudge(parent)
		}
		s.saved, s.staged = s.state, nil
		return nil
	}
	slog.Error("cannot write the journal", "session", s.id, "error", err)
	if errors.Is(err, journal.ErrStale) {
		s.close(err)
	} else {
		s.rollBack(err)
	}
	return err
}

// settle tells those who wait for the present batch how it went.
func (s *session) settle(err error) {
	s.batch.err = err
	close(s.batch.done)
	s.batch = newBatch()
}

// rollBack takes back what was staged, and fails the run in progress. What that
// run has done stays staged, to be written once it can be. One that is still
// waiting has lost nothing, and goes on waiting.
func (s *session) rollBack(cause error) {
	staged := s.staged
	s.state, s.staged, s.builder, s.tended = s.saved, nil, nil, 0
	for _, event := range staged {
		switch event.Body.(type) {
		case journal.Started, journal.Reply, journal.Heard, journal.Inner, journal.Receipt, journal.Failure, journal.Halted:
			if event.Run <= s.saved.Runs {
				s.stage(event.Run, event.Body)
			}
		}
	}
	if s.state.run.number != 0 && s.state.run.wait == nil {
		s.halt(journal.Halted{Status: journal.Failed, Error: cause.Error()}, cause)
	}
}

// halt ends the present run, unless it is ending already.
func (s *session) halt(halted journal.Halted, cause error) {
	if s.state.run.halt == nil {
		s.stage(s.state.run.number, halted)
	}
	s.cancel(cause)
}

// close ends the work on this object, and leaves the journal as it was. The
// session's next user loads a new one.
func (s *session) close(cause error) {
	s.closed = cause
	s.cancel(cause)
	s.settle(cause)
	s.sessions.forget(s)
}

func (s *session) locked(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return work()
}

// unlocked runs slow work while inputs can still come in.
func (s *session) unlocked(work func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	work()
}
