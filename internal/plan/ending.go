package plan

import (
	"cmp"
	"context"
	"math"
	"time"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
)

// maxEvidence limits the bytes that are kept of an answer or an output. The transcript has the rest.
const maxEvidence = 3000

// An ending is what came of a run.
type ending struct {
	engine.Outcome
	took time.Duration
	// cutShort says that it was stopped in the middle of a call, and lost that its session is gone.
	cutShort, lost bool
}

// measure adds to an ending what only the order and the times of its events can tell.
func (d *Desk) measure(ctx context.Context, run journal.RunID, end *ending) error {
	calling := false
	return d.Engine.Journal.EachOfRun(ctx, run, math.MaxInt64, func(event journal.Event) {
		switch body := event.Body.(type) {
		case journal.Intent:
			calling = true
		case journal.Wait:
			calling = false
		case journal.Halted:
			end.cutShort = end.cutShort || calling
		case journal.Receipt:
			calling, end.took = false, end.took+body.Took
		case journal.Reply:
			end.took += body.Took
		case journal.Failure:
			end.took += body.Took
		}
	})
}

// settle records the ending of the live run.
func (r *record) settle(end ending) {
	a := r.current()
	a.Spent = a.Spent.plus(Amounts{end.Cost, end.Usage.Input + end.Usage.Output, end.took.Minutes()})
	if end.Status == journal.Stopped && !r.Halting { // The user stopped the run itself, and means the plan to stop too.
		r.Paused = true
	}
	if r.Halting = false; a.State == Checking {
		a.settleCheck(end)
		return
	}
	a.Answer, a.Changed, a.CutOff = evidence(end.Answer), end.Changed, end.Unknown || end.cutShort
	_, some := r.latest.Budget.left(r.spent())
	switch {
	case end.lost:
		a.State, a.Session, a.Error = Uncertain, "", end.Error
	case a.CutOff || end.Status == journal.Completed:
		a.State = r.afterWork(a.CutOff)
	case end.Status == journal.Stopped || end.WoundDown && !some:
		a.State = Stopped
	default:
		a.State, a.Error = Broken, end.Error
	}
}

// afterWork returns the state of an attempt whose work is over.
func (r *record) afterWork(cutOff bool) State {
	switch {
	case r.step().Check != "":
		return Unchecked
	case cutOff:
		return Uncertain
	}
	return Reported
}

func (a *StepAttempt) settleCheck(end ending) {
	if end.Last != nil {
		a.Checked.Output, a.Checked.Exit = evidence(end.Last.Text), end.Last.Exit
	}
	switch exit := a.Checked.Exit; {
	case exit != nil && *exit == 0:
		a.State = Passed
	case !end.lost && (end.Unknown || end.Status == journal.Stopped):
		a.State = Unchecked
	case a.CutOff:
		a.State = Uncertain
	case exit == nil:
		a.State, a.Error = Broken, cmp.Or(end.Error, lang.T("The check was refused, or did not end by itself."))
	default:
		a.State = Failed
	}
}

func evidence(text string) string { return snip.Ends(text, maxEvidence, "\n[…]\n") }
