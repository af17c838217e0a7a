package plan

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/transcript"
)

// checkTime is how long a check may take.
const checkTime = 10 * time.Minute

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
	if r.status() != Queued {
		return errResting
	}
	last := r.current()
	if last.Session != "" && r.regranted() { // Work or a check may go on there.
		if err := d.Office.Regrant(last.Session, r.Granted, r.latest.Grants); err != nil {
			return err
		}
	}
	if r.Granted = r.latest.Grants; last.State == Unchecked && last.Ruling == "" {
		last.State, last.Checked = Checking, Checked{Command: r.step().Check, Runs: last.Checked.Runs + 1}
		return nil
	}
	a := r.newAttempt()
	if last.State == Stopped && last.Ruling == "" { // Its own history says best what must not be done twice.
		a.Session = last.Session
	} else {
		key, title := fmt.Sprintf("plan:%s:%d", r.ID, a.Number), fmt.Sprintf("%.90s · %d. %s", r.latest.Title, a.Step, r.step().Title)
		session, err := d.Office.Open(ctx, r.latest.mandate(), key, title)
		if fault.Passing(err) {
			return err
		}
		if a.Session = session; err != nil {
			a.State, a.Session, a.Error = Broken, "", err.Error()
		}
	}
	r.Attempts, r.InHand = append(r.Attempts, a), r.step()
	return nil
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
	case fault.Passing(err):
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

// input returns that of the live run.
func (d *Desk) input(ctx context.Context, r *record) journal.Input {
	a := r.current()
	input := journal.Input{ID: a.inputID(), Source: "plan", Cautious: true, From: d.Office.Origin(ctx, r.Address)}
	if a.State == Checking {
		input.Text, input.Call = lang.T("The check of step %d", a.Step), new(r.latest.mandate().Command(a.Checked.Command, checkTime))
		return input
	}
	input.Text = r.briefing()
	input.Cap, _ = r.latest.Budget.left(r.spent())
	return input
}

// tell posts a plan's news to the place that it came from.
func (d *Desk) tell(ctx context.Context, r *record) error {
	p, err := d.show(ctx, r)
	if err != nil {
		return err
	}
	title := lang.T("Plan: %s", transcript.Visible(p.Title))
	err = d.Office.Post(ctx, r.Address, mandate.Letter{ID: r.news(), Speaker: title, Relayed: journal.Relayed{Text: title + "\n" + p.standing(slash), Plain: true}})
	if fault.Passing(err) {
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
