package engine

import (
	"cmp"
	"slices"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/tool"
)

// A step is one thing for the driver to do.
type step interface{ isStep() }

type (
	// record appends an event that needs no work.
	record struct {
		run  int
		body journal.Body
	}
	// start takes the next run from the queue.
	start struct{ run int }
	// ask calls the model.
	ask struct{}
	// perform runs calls side by side.
	perform struct{ calls []tool.Call }
	// waive gives a receipt to a call of a run that is ending.
	waive struct{ call tool.Call }
	// tend looks after children.
	tend struct{}
	// pause waits before a retry.
	pause struct{ until time.Time }
	// finish ends the run.
	finish struct{}
	// rest leaves the session alone until an input, an answer or a child wakes it.
	rest struct{}
)

func (record) isStep()  {}
func (start) isStep()   {}
func (ask) isStep()     {}
func (perform) isStep() {}
func (waive) isStep()   {}
func (tend) isStep()    {}
func (pause) isStep()   {}
func (finish) isStep()  {}
func (rest) isStep()    {}

// takesTime reports whether a step waits for anything but the journal.
func takesTime(s step) bool {
	switch s.(type) {
	case ask, perform, tend, pause:
		return true
	}
	return false
}

// rules are what next needs besides the journal.
type rules struct {
	now     time.Time
	budget  Budget
	effect  func(name string) tool.Effect
	closing func() []model.Call
	// tended says that nothing has happened since the children were looked after. No crash leaves it set.
	tended bool
}

// next decides what a session does next. It is pure, so it decides the same
// after a crash as before it, and recovery needs no code of its own.
func next(s *state, rules rules) step {
	r := &s.run
	switch {
	case r.delegates() && !rules.tended:
		return tend{}
	case !s.due(rules.now):
		return rest{}
	case r.wait != nil:
		return record{r.number, journal.Answer{Call: r.wait.Call, Decision: journal.Expired}}
	case r.number == 0 && s.Trashed: // A steer that its stopped run never read.
		return record{s.queue[0].number, journal.Ended{Status: journal.Stopped}}
	case r.number == 0:
		return start{s.queue[0].number}
	case r.cautious && r.inDoubt && r.halt == nil:
		return record{r.number, journal.Halted{Status: journal.Failed, Error: lang.T("The run went no further, since a call may or may not have had its effect.")}}
	case r.delegates():
		return rest{}
	case len(r.calls) > 0 && (r.halt != nil || r.windDown != ""):
		return waive{r.calls[0]}
	case len(r.calls) > 0:
		return perform{together(r.calls, rules.effect)}
	case r.halt != nil || r.only != nil && r.lastResult != nil:
		return finish{}
	case r.answered && len(r.steers) == 0:
		if more := r.close(rules.closing); more != nil {
			return record{r.number, more}
		}
		return finish{}
	case r.only != nil:
		made := model.Message{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.KindCall, Call: r.only}}}
		return record{r.number, journal.Reply{Reply: model.Reply{Message: made}, Use: journal.Progress}}
	case rules.now.Before(r.retryAt()):
		return pause{r.retryAt()}
	}
	if cause := cmp.Or(rules.budget.exhausted(r.spent), r.spent.over(r.cap)); cause != "" && r.windDown == "" {
		return record{r.number, windingDown(cause)}
	}
	return ask{}
}

// together returns the leading calls that may run side by side: one call, or
// several that only read.
func together(calls []tool.Call, effect func(string) tool.Effect) []tool.Call {
	first := slices.IndexFunc(calls, func(c tool.Call) bool { return effect(c.Name) != tool.ReadOnly })
	if first < 0 {
		return calls
	}
	return calls[:max(first, 1)]
}

// ending keeps the answer so far, however the run ends.
func (r *run) ending() journal.Ended {
	halt := *cmp.Or(r.halt, &journal.Halted{Status: journal.Completed})
	ended := journal.Ended{Status: halt.Status, Answer: r.answerWith(cmp.Or(halt.Answer, r.partial)), Error: halt.Error}
	if r.windDown != "" && halt.Status != journal.Stopped {
		ended.Status, ended.Error = journal.Failed, sentences(r.windDown, halt.Error)
	}
	return ended
}
