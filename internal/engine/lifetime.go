package engine

import "context"

// A lifetime is the context of a run's work, which its background jobs watch.
type lifetime struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// begin returns the context of the present run.
func (s *session) begin() context.Context {
	parked, _ := s.parked.LoadAndDelete(s.id)
	life, resumed := parked.(lifetime)
	if !resumed {
		life.ctx, life.cancel = context.WithCancelCause(s.alive)
	}
	s.life = life
	return life.ctx
}

// end ends the run's context, or parks it while the run waits, so that a stop
// still reaches its jobs.
func (s *session) end() {
	if r := &s.state.run; (r.wait != nil || r.delegates()) && s.closed == nil {
		s.parked.Store(s.id, s.life)
	} else {
		s.life.cancel(nil)
	}
}

// cancel ends the work of the present run.
func (s *session) cancel(cause error) {
	if parked, ok := s.parked.LoadAndDelete(s.id); ok {
		s.life = parked.(lifetime)
	}
	if s.life.cancel != nil {
		s.life.cancel(cause)
	}
}
