package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/model"
	"keel/internal/tool"
	"keel/internal/transcript"
)

const (
	// checkSeconds is how long a check may take.
	checkSeconds = 600
	// maxEvidence limits the bytes that are kept of an answer or an output. The transcript has the rest.
	maxEvidence = 3000
)

// errResting says that a plan has nothing to do for now.
var errResting = errors.New("the plan is at rest")

// work moves a plan on for as long as it can. Each move is recorded before it is
// made, and makes its run under an id of its own, so that making it again changes nothing.
func (d *Desk) work(ctx context.Context, id string) error {
	for ctx.Err() == nil {
		r, err := d.load(ctx, id)
		switch {
		case err != nil:
		case r.current().live():
			err = d.follow(ctx, r)
		case r.news() != "":
			err = d.tell(ctx, r)
		case r.status() == Queued && !d.crew.crowded():
			_, err = d.change(ctx, id, func(r *record) error { return d.begin(ctx, r) })
		default:
			return nil
		}
		if errors.Is(err, errResting) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *record) newAttempt() StepAttempt {
	return StepAttempt{Number: len(r.Attempts) + 1, Step: r.done() + 1, Version: r.latest.Number, State: Working, StartedAt: time.Now()}
}

// begin records the next run: the check of work that is over, or else an attempt.
func (d *Desk) begin(ctx context.Context, r *record) error {
	last := r.current()
	switch {
	case r.status() != Queued:
		return errResting
	case last.State == Unchecked && last.Ruling == "":
		last.State, last.Checked = Checking, Checked{Command: r.step().Check, Runs: last.Checked.Runs + 1}
		return nil
	}
	a := r.newAttempt()
	if last.State == Stopped && last.Ruling == "" { // Its own history says best what must not be done twice.
		a.Session = last.Session
	} else {
		key, title := fmt.Sprintf("plan:%s:%d", r.ID, a.Number), fmt.Sprintf("%.90s · %d. %s", r.latest.Title, a.Step, r.step().Title)
		session, err := d.Office.Open(ctx, r.latest.mandate(), key, title)
		if passing(err) {
			return err
		}
		if a.Session = session; err != nil {
			a.State, a.Session, a.Error = Broken, "", err.Error()
		}
	}
	r.Attempts, r.InHand = append(r.Attempts, a), r.step()
	return nil
}

// passing reports whether an error is Keel's own trouble, and none that the user could mend in the plan.
func passing(err error) bool {
	kind := fault.KindOf(err)
	return err != nil && (kind == fault.Internal || kind == fault.Unavailable || kind == fault.Full)
}

// inputID names the attempt's live run.
func (a *StepAttempt) inputID() string {
	return fmt.Sprintf("%d:%s:%d", a.Number, a.State, a.Checked.Runs)
}

// liveRun returns the run that a record names, if that has been started.
func (d *Desk) liveRun(ctx context.Context, r *record) (journal.RunID, bool, error) {
	a := r.current()
	event, found, err := d.Engine.Journal.FindInput(ctx, a.Session, a.inputID())
	return journal.RunID{Session: a.Session, Number: event.Run}, found, err
}

// follow sees the live run to its end, and records what came of it.
func (d *Desk) follow(ctx context.Context, r *record) error {
	end, err := d.finish(ctx, r)
	switch {
	case passing(err):
		return err
	case fault.KindOf(err) == fault.NotFound:
		end.Unknown, end.lost, end.Error = true, true, lang.T("The step's session was deleted.")
	case err != nil:
		end.Status, end.Error = journal.Failed, err.Error()
	}
	_, err = d.change(ctx, r.ID, func(r *record) error {
		r.settle(end)
		return nil
	})
	return err
}

// An ending is what came of a run.
type ending struct {
	engine.Outcome
	took time.Duration
	// cutShort says that it was stopped in the middle of a call, and lost that its session is gone.
	cutShort, lost bool
}

// finish starts the live run unless that has been done, and returns its ending. If it waits for the user, the plan rests.
func (d *Desk) finish(ctx context.Context, r *record) (end ending, err error) {
	run, found, err := d.liveRun(ctx, r)
	switch {
	case err != nil:
		return end, err
	case !found && r.Halting:
		end.Status = journal.Stopped
		return end, nil
	case !found:
		accepted, err := d.Engine.Submit(ctx, run.Session, d.input(ctx, r))
		if run = accepted.Run; err != nil {
			return end, err
		}
	}
	if r, err = d.load(ctx, r.ID); err == nil {
		err = d.halt(ctx, r)
	}
	if err != nil {
		return end, err
	}

	d.crew.parked.Store(run.Session, true) // Before the look, so that an answer just after it is not missed.
	standing, err := d.Engine.Wait(ctx, run)
	if err == nil && standing.Status == journal.Waiting {
		d.Changed()
		return end, errResting
	}
	if d.crew.parked.Delete(run.Session); err != nil {
		return end, err
	}
	if end.Outcome, err = d.Engine.Await(ctx, run); err != nil {
		return end, err
	}
	return end, d.measure(ctx, run, &end)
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

// input returns that of the live run.
func (d *Desk) input(ctx context.Context, r *record) journal.Input {
	a := r.current()
	input := journal.Input{ID: a.inputID(), Source: "plan", Cautious: true, From: d.Office.Origin(ctx, r.Address)}
	if a.State == Checking {
		arguments, _ := json.Marshal(map[string]any{"command": a.Checked.Command, "timeout": checkSeconds}) // A text and a number always can be.
		input.Text, input.Call = lang.T("The check of step %d", a.Step), &model.Call{ID: "check", Name: "bash", Arguments: string(arguments)}
		return input
	}
	input.Text = r.briefing()
	input.Cap, _ = r.latest.Budget.left(r.spent())
	return input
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

func evidence(text string) string { return tool.Shorten(text, maxEvidence, "\n[…]\n") }

// tell posts a plan's news to the place that it came from.
func (d *Desk) tell(ctx context.Context, r *record) error {
	p, err := d.show(ctx, r)
	if err != nil {
		return err
	}
	title := lang.T("Plan: %s", transcript.Visible(p.Title))
	err = d.Office.Post(ctx, r.Address, mandate.Letter{ID: r.news(), Speaker: title, Relayed: journal.Relayed{Text: title + "\n" + p.standing(slash), Plain: true}})
	if passing(err) {
		return err
	} else if err != nil {
		slog.Warn("a plan's news has nowhere to go", "plan", r.ID, "error", err)
	}
	_, err = d.change(ctx, r.ID, func(now *record) error {
		now.Told = r.news()
		return nil
	})
	return err
}
