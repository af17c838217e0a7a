// Package supervisor keeps a service running for the desktop app. It uses the
// one that is there, or else starts its own, and never stops trying. It can end
// only a service that it started, and that one cannot outlive it.
package supervisor

import (
	"context"
	"errors"
	"time"

	"keel/internal/lang"
)

// doublings is how many failures in a row bring the pause up to its longest.
const doublings = 5

// A State is how the service stands. It is up if it has an origin.
type State struct {
	Origin string
	// Reason says why it is not up, in the owner's language.
	Reason string
}

// A Supervisor looks after the service of one data directory.
type Supervisor struct {
	// Keel is the path or the name of the program.
	Keel  string
	Owner Owner
	// LongestPause caps the wait between attempts.
	LongestPause time.Duration
	// Silence is how long a service may say nothing before it counts as hung.
	Silence time.Duration
	// Report is told each change of state.
	Report func(State)
	// Stirred is told whenever the notices may have changed.
	Stirred func()

	state State
	// upSince is zero unless the latest attempt found or started a service.
	upSince time.Time
	// vacantUntil leaves a service that somebody else manages the time to come back.
	vacantUntil time.Time
}

// Run returns once ctx has ended, and any service that it started has too.
func (s *Supervisor) Run(ctx context.Context) {
	for failures := 0; ; failures++ {
		s.upSince = time.Time{}
		err := s.attempt(ctx)
		if ctx.Err() != nil {
			return
		}
		s.enter(State{Reason: err.Error()})
		if !s.upSince.IsZero() && time.Since(s.upSince) > s.LongestPause {
			failures = 0
		}
		select {
		case <-time.After(s.LongestPause >> max(doublings-failures, 0)):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Supervisor) enter(state State) {
	if state != s.state {
		s.state = state
		s.Report(state)
	}
}

// attempt returns why there is no service, or no longer one.
func (s *Supervisor) attempt(ctx context.Context) error {
	installed, err := inspect(ctx, s.Keel)
	if err != nil {
		return err
	}
	switch version, err := s.Owner.version(ctx, s.Silence); {
	case errors.Is(err, stopped{}) && time.Now().After(s.vacantUntil):
		return s.manage(ctx, installed)
	case err != nil:
		return err
	case version != installed.version:
		return lang.Errorf("Keel %s is running, and %s is installed. This app did not start it, so restart it yourself.", version, installed.version)
	}
	err = s.attend(ctx, func() error { return nil })
	if !s.upSince.IsZero() {
		s.vacantUntil = time.Now().Add(s.LongestPause)
	}
	return err
}

// manage runs a service of the supervisor's own.
func (s *Supervisor) manage(ctx context.Context, installed program) error {
	service, err := installed.start(ctx, s.Owner.home)
	if err != nil {
		return err
	}
	// A start may take as long as a migration does, so only its end gives it up.
	if service.listens() {
		err = s.attend(ctx, func() error { return installed.current(ctx) })
	}
	if failure := service.stop(); failure != nil {
		return failure
	}
	if err == nil {
		return stopped{}
	}
	return err
}

// attend reports the owner as up, and returns once it is not, or check fails.
func (s *Supervisor) attend(ctx context.Context, check func() error) error {
	asking, cancel := context.WithTimeout(ctx, s.Silence)
	defer cancel()
	link, err := s.Owner.Link(asking)
	if err != nil {
		return err
	}
	s.upSince = time.Now()
	s.enter(State{Origin: link.Origin})
	var last string
	return s.Owner.follow(ctx, s.Silence, func(versions string) error {
		if versions != last {
			last = versions
			s.Stirred()
		}
		return check()
	})
}
