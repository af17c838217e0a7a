package engine

import (
	"context"
	"errors"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// CheckDailyCap reports why no more may be spent today.
func (e *Engine) CheckDailyCap(ctx context.Context) error {
	if cause := e.overDailyCap(ctx); cause != "" {
		return fault.Unavailable.Mark(errors.New(cause))
	}
	return nil
}

// Spend counts a request for a picture, speech, a transcript or an app against a run in progress, or with no run against the day alone.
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
		return lang.T("Today's limit of $%g is spent. Wait until tomorrow, or raise budget.daily_dollars in config.toml.", b.DailyDollars)
	case b.DailyTokens > 0 && tokens >= b.DailyTokens:
		return lang.T("Today's limit of %d tokens is spent. Wait until tomorrow, or raise budget.daily_tokens in config.toml.", b.DailyTokens)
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
		s.stage(r.number, fail(cause)...)
	default:
		s.stage(r.number, windingDown(cause))
	}
	return false
}

func windingDown(cause string) journal.Note {
	const told = "This run's budget is spent, so you cannot call tools in this reply. Tell the user what is done and what is left. "
	return journal.Note{WindDown: true, ForUser: cause, ForModel: told + cause}
}
