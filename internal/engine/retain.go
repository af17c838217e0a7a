package engine

import (
	"context"

	"keel/internal/journal"
)

func (e *Engine) retainHere(ctx context.Context, id journal.RunID, to journal.Retention) error {
	if err := to.Check(); err != nil {
		return err
	}
	return e.withOwn(ctx, id.Session, func(s *session) error { return s.retainRun(ctx, id.Number, to) })
}

// retainRun gives a run that exists another retention.
func (s *session) retainRun(ctx context.Context, run int, to journal.Retention) error {
	if _, err := s.retentionOf(ctx, run); err != nil {
		return err
	}
	return s.retain(ctx, run, to, journal.Retained{Retention: journal.Stricter(to, journal.Standard)})
}

func (e *Engine) withholdHere(ctx context.Context, id journal.RunID, to journal.Retention) error {
	return e.with(ctx, id.Session, func(s *session) error { return s.withhold(ctx, id.Number, to) })
}

func (s *session) withhold(ctx context.Context, run int, to journal.Retention) error {
	if to.InMemory() {
		return nil
	}
	now, err := s.retentionOf(ctx, run)
	if err != nil {
		return err
	}
	to = journal.Stricter(now, to)
	return s.retain(ctx, run, to, journal.Retained{Retention: to})
}

func (s *session) retentionOf(ctx context.Context, run int) (journal.Retention, error) {
	if err := s.commit(); err != nil {
		return "", err
	}
	return s.Journal.Retention(ctx, journal.RunID{Session: s.id, Number: run})
}

// retain commits an event that sets a run's retention, or with run 0 the session's, and brings the history in line.
func (s *session) retain(ctx context.Context, run int, to journal.Retention, event journal.Body) error {
	if err := s.commit(); err != nil {
		return err
	}
	if err := s.passOn(ctx, run, func(member *session, run int) error { return member.follow(ctx, run, to) }); err != nil {
		return err
	}
	id := journal.RunID{Session: s.id, Number: run}
	recut, err := s.Journal.RecutFor(ctx, id, to)
	if err != nil {
		return err
	}
	if titled, err := s.Journal.TitledFrom(ctx, id); err != nil {
		return err
	} else if titled && !to.InSearch() { // A search finds titles.
		s.stage(0, journal.Changed{Title: new("")})
	}
	defer s.Sources.Changed()
	if s.stage(run, event); recut.From == 0 {
		return s.commit()
	}
	s.stage(0, recut)
	return s.commitAndRefold(ctx)
}

// commitAndRefold commits events that change what earlier ones come to.
func (s *session) commitAndRefold(ctx context.Context) error {
	if err := s.commit(); err != nil {
		return err
	}
	s.refolds++
	err := s.load(ctx)
	if err != nil {
		s.close(err) // Its history holds what it must not.
	}
	return err
}
