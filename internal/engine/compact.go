package engine

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/prompt"
)

//go:embed summary.txt
var summaryInstructions string

// summaryTries is how many summaries may fail in one run. The first try is the
// helper model's, and the next that of the run's own.
const summaryTries = 2

// makeRoom reports whether the next request fits its model as it is. If not, it
// has taken one step towards that, or staged the request's failure.
func (s *session) makeRoom(ctx context.Context, p plan) (fits bool, err error) {
	r, history := &s.state.run, &s.state.history
	room := s.state.Gauge.room(p.Name(), p.Traits().Room()) - p.frame
	if r.compacts {
		return false, s.compact(ctx, p, room)
	}

	var c journal.Compacted
	if room > 0 && history.Crowded(room) {
		c = history.Shrink(room, len(r.failedSummaries) < summaryTries)
	}
	switch {
	case c.Summarised > 0:
		return false, s.summarise(ctx, p, c.Summarised, room)
	case c != journal.Compacted{}:
		s.stage(r.number, c)
	case history.Tokens() > room:
		s.stage(r.number, journal.Failure{Model: p.Name(), Unsent: true, Error: model.Error{Class: model.ClassOverflow, Message: r.whyTooBig(p, room)}})
	default:
		return true, nil
	}
	return false, nil
}

// compact takes one step of a run that only summarises. It ends that run itself:
// a budget's wind-down would be addressed to a model that the run never asks.
func (s *session) compact(ctx context.Context, p plan, room int) error {
	r, history := &s.state.run, &s.state.history
	if n := history.Whole().Summarised; n > 0 && room >= leastHistory && len(r.failedSummaries) < summaryTries {
		if err := s.summarise(ctx, p, n, room); err != nil || ctx.Err() != nil {
			return err
		}
	}
	switch cause := s.Budget().exhausted(r.spent); {
	case history.Whole().Summarised == 0:
		s.stage(r.number, journal.Halted{Status: journal.Completed, Answer: lang.T("The conversation now takes about %d tokens.", history.Tokens())})
	case room < leastHistory: // Next to nothing of a summary would be kept.
		s.stage(r.number, fail(r.whyTooBig(p, room))...)
	case cause != "":
		s.stage(r.number, fail(cause)...)
	case len(r.failedSummaries) >= summaryTries:
		s.stage(r.number, fail(lang.T("The summary could not be finished. Nothing is lost. %s", r.failedSummaries[0]))...)
	}
	return nil
}

func (r *run) whyTooBig(p plan, room int) string {
	if len(r.failedSummaries) > 0 && room > 0 {
		return lang.T("The conversation no longer fits %s, and no summary of it could be made. Nothing is lost, so try again. %s", p.Name(), r.failedSummaries[0])
	}
	return lang.T("The instructions and tools take about %d tokens, which leaves too little of the window of %s. Shorten them, or use a model with a larger context_window.", p.frame, p.Name())
}

// summarise replaces up to n of the first messages by a summary, if it gets one. A
// model that refuses them as too long is given half as much, and then the rest in
// steps of that size, or a window smaller than believed would be a dead end.
func (s *session) summarise(ctx context.Context, p plan, n, room int) error {
	r, m := &s.state.run, p.Model
	if helper, err := s.Models.Open(p.route.Helper); p.route.Helper != "" && err == nil && len(r.failedSummaries) == 0 {
		m = helper
	}
	instructions := strings.TrimSpace(fmt.Sprintf(summaryInstructions, prompt.SummaryWords(room)) + r.focus)
	size, halved := s.state.Gauge.room(m.Name(), m.Traits().Room())-model.Tokens(instructions)-100, false
	for {
		account, held := s.state.history.Account(n, size)
		got, err := s.aside(ctx, r.number, m, Question{Purpose: journal.ForSummary, Instructions: instructions, Text: "<conversation>\n" + account + "</conversation>\nWrite the summary now."})
		switch {
		case got.tooLong && model.Tokens(account)/2 >= leastHistory:
			size, halved = model.Tokens(account)/2, true
		case got.text == "":
			return err
		default:
			s.stage(r.number, journal.Compacted{Summarised: held, Summary: prompt.FitSummary(got.text+s.state.history.ImagesIn(held), room)})
			n -= held - 1 // The summary is now the first.
		}
		if !halved || n < 2 || s.draining.Err() != nil || s.Budget().exhausted(r.spent) != "" || s.overDailyCap(ctx) != "" {
			return nil //nolint:nilerr // The driver sees each of these for itself.
		}
	}
}
