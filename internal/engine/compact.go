package engine

import (
	"context"
	_ "embed"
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
	canSummarise := len(r.failedSummaries) < summaryTries

	var c journal.Compacted
	switch {
	case r.compacts && canSummarise:
		c = history.Whole()
	case !r.compacts && room > 0 && history.Crowded(room):
		c = history.Shrink(room, canSummarise)
	}
	switch {
	case c.Summarised > 0:
		return false, s.summarise(ctx, p, c.Summarised, room)
	case c != journal.Compacted{}:
		s.stage(r.number, c)
	case r.compacts && canSummarise:
		s.stage(r.number, journal.Halted{Status: journal.Completed, Answer: lang.T("The conversation now takes about %d tokens.", history.Tokens())})
	case r.compacts:
		s.stage(r.number, fail(lang.T("No summary could be made, so nothing was changed. %s", r.failedSummaries[0]))...)
	case history.Tokens() > room:
		s.stage(r.number, journal.Failure{Model: p.Name(), Unsent: true, Error: model.Error{Class: model.ClassOverflow, Message: r.whyTooBig(p, room)}})
	default:
		return true, nil
	}
	return false, nil
}

func (r *run) whyTooBig(p plan, room int) string {
	if len(r.failedSummaries) > 0 && room > 0 {
		return lang.T("The conversation no longer fits %s, and no summary of it could be made. Nothing is lost, so try again. %s", p.Name(), r.failedSummaries[0])
	}
	return lang.T("The instructions and tools take about %d tokens, which leaves too little of the window of %s. Shorten them, or use a model with a larger context_window.", p.frame, p.Name())
}

// summarise replaces up to n of the first messages by a summary, if it gets one.
func (s *session) summarise(ctx context.Context, p plan, n, room int) error {
	r, m := &s.state.run, p.Model
	if helper, err := s.Models.Open(p.route.Helper); p.route.Helper != "" && err == nil && len(r.failedSummaries) == 0 {
		m = helper
	}
	instructions := strings.TrimSpace(summaryInstructions + r.focus)
	account, n := s.state.history.Account(n, s.state.Gauge.room(m.Name(), m.Traits().Room())-model.Tokens(instructions)-100)
	summary, err := s.aside(ctx, r.number, m, journal.ForSummary, instructions, "<conversation>\n"+account+"</conversation>\nWrite the summary now.")
	if summary != "" {
		s.stage(r.number, journal.Compacted{Summarised: n, Summary: prompt.FitSummary(summary, room)})
	}
	return err
}
