package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// CheckCaps reports why no more may be spent today, or by a run in progress, if there is one.
// A single step can ask for many pictures, so it is too late to look before the next.
func (e *Engine) CheckCaps(ctx context.Context, payer journal.RunID) error {
	if payer.Session == "" {
		return refusal(e.overDailyCap(ctx))
	}
	return e.checkCaps(ctx, payer)
}

func (e *Engine) checkCapsHere(ctx context.Context, payer journal.RunID) error {
	return e.with(ctx, payer.Session, func(s *session) error { return s.checkRunCaps(ctx) })
}

func (s *session) checkRunCaps(ctx context.Context) error {
	r := &s.state.run
	return refusal(cmp.Or(s.Budget().overspent(r.spent), r.spent.over(r.cap), s.overDailyCap(ctx)))
}

func refusal(cause string) error {
	if cause == "" {
		return nil
	}
	return fault.Unavailable.Mark(errors.New(cause))
}

// CountTest counts the test of a chat model. No cap refuses one, since it is how somebody who has
// reached a cap moves to another model. Nor is a store that cannot be written the model's fault.
func (e *Engine) CountTest(m model.Model, usage model.Usage) {
	if err := e.Spend(context.Background(), journal.RunID{}, m, usage); err != nil {
		slog.Warn("a test of a model was not counted", "error", err)
	}
}

// Spend counts a request for a picture, speech, a transcript, vectors or an app against a run in progress, or with no run against the day alone.
func (e *Engine) Spend(ctx context.Context, run journal.RunID, m model.Model, usage model.Usage) error {
	charge := journal.Charge{Model: m.Name(), Channel: "api", Cost: m.Traits().Price.Of(usage)}
	if run.Session == "" {
		return e.Journal.Count(charge, usage)
	}
	return e.spend(context.WithoutCancel(ctx), run, charge, usage)
}

func (e *Engine) spendHere(ctx context.Context, run journal.RunID, charge journal.Charge, usage model.Usage) error {
	return e.with(ctx, run.Session, func(s *session) error {
		charge.Agent, charge.Channel = s.state.created.Agent, s.state.Source
		s.stage(run.Number, journal.AsideDone{ID: store.NewID(), Purpose: journal.ForMedia, Usage: usage, Charge: &charge})
		return s.commit()
	})
}

// overDailyCap returns, in plain words, why no more may be spent today, if that is so.
func (e *Engine) overDailyCap(ctx context.Context) (cause string) {
	b := e.Budget()
	if b.DailyTokens == 0 && b.DailyDollars == 0 {
		return ""
	}
	switch tokens, dollars, err := e.Journal.SpentToday(ctx); {
	case err != nil:
		return err.Error()
	case b.DailyDollars > 0 && dollars >= b.DailyDollars:
		return lang.T("Today's limit of $%g is spent. Wait until tomorrow, or %s.", b.DailyDollars, raise("daily_dollars"))
	case b.DailyTokens > 0 && tokens >= b.DailyTokens:
		return lang.T("Today's limit of %d tokens is spent. Wait until tomorrow, or %s.", b.DailyTokens, raise("daily_tokens"))
	}
	return ""
}

// withinDailyCap reports whether the run may make a request. If not, it winds
// down one that has begun, and refuses one that has not, which would spend more.
func (s *session) withinDailyCap(ctx context.Context) bool {
	r := &s.state.run
	if r.windDown != "" {
		return true
	}
	switch cause := s.overDailyCap(ctx); {
	case cause == "":
		return true
	case r.spent.steps == 0:
		s.stage(r.number, journal.Halted{Status: journal.Failed, Error: cause, Spent: true})
	default:
		s.stage(r.number, windingDown(cause))
	}
	return false
}

func windingDown(cause string) journal.Note {
	const told = "This run's budget is spent, so you cannot call tools in this reply. Tell the user what is done and what is left. "
	return journal.Note{WindDown: true, ForUser: cause, ForModel: told + cause}
}
