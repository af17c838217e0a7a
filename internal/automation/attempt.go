package automation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
	"keel/internal/tool/shell"
)

// An ending is how an attempt went.
type ending struct {
	status Status
	reason string
	said   journal.Relayed
	spent  engine.Outcome
	// final says that another attempt would do no better.
	final bool
	// saw is what the check printed. cleared says that it found nothing, so whatever it finds next is news.
	saw     string
	cleared bool
}

var errTimedOut = errors.New("timed out")

// attempt runs the job's check and its agent, in one session for all its attempts.
func (l *lane) attempt(ctx context.Context) error {
	// One that a restart has interrupted has its whole time again, since Keel may have been down for all of it.
	left := max(l.job.wake.Sub(l.wall()), l.automation.timeout()-time.Since(l.began))
	timed, cancel := context.WithTimeoutCause(ctx, left, errTimedOut)
	defer cancel()
	e, err := l.work(timed)
	switch {
	case errors.Is(err, errTimedOut):
		e.status, e.reason = Failed, lang.T("It did not finish within %s.", cmp.Or(l.automation.Timeout, "10m"))
	case fault.Passing(err) || err != nil && ctx.Err() != nil:
		return err
	case err != nil: // Such as an agent or a folder that is gone.
		e.status, e.reason, e.final = Failed, err.Error(), true
	}
	if e.status != Skipped {
		return l.finish(ctx, e)
	}
	// A check may run every minute for months, and the reason says all that its transcript would.
	session := l.job.SessionID
	if err := l.finish(ctx, e); err != nil {
		return err
	}
	return cmp.Or(l.discard(l.alive, session), l.write(func(tx *store.Tx) error {
		tx.Exec(`UPDATE executions SET session_id = '' WHERE id = $1`, l.job.ID)
		return nil
	}))
}

func (l *lane) work(ctx context.Context) (e ending, err error) {
	if err := l.open(ctx); err != nil {
		return e, err
	}
	again, err := l.askedBefore(ctx)
	if err != nil {
		return e, err
	}
	if l.automation.Check != "" && !again {
		if e, err = l.check(ctx); err != nil || e.status != "" {
			return e, err
		}
	}
	if l.automation.Prompt == "" {
		e.status, e.said = Completed, l.automation.asWritten()
		return e, nil
	}
	input := l.retry()
	if !again {
		if input, err = l.briefing(ctx, e.saw); err != nil {
			return e, err
		}
	}
	input.ID = askID(l.job.Attempts)
	e.spent, err = l.run(ctx, input)
	e.judge(l.automation.Quiet)
	return e, err
}

// open sees that the job has its session.
func (l *lane) open(ctx context.Context) (err error) {
	if l.job.SessionID != "" {
		return nil
	}
	if l.job.SessionID, err = l.Office.Open(ctx, l.automation.Mandate, "execution:"+l.job.ID, l.automation.Name); err != nil {
		return err
	}
	var wanted bool
	err = l.write(func(tx *store.Tx) error {
		wanted = l.updateIn(tx, `session_id = $2`, l.job.SessionID)
		return nil
	})
	if err == nil && !wanted {
		return cmp.Or(l.discard(ctx, l.job.SessionID), noAutomation(l.automation.id))
	}
	return err
}

func askID(attempt int) string { return fmt.Sprint("ask-", attempt) }

// askedBefore reports whether an earlier attempt got as far as the agent.
func (l *lane) askedBefore(ctx context.Context) (asked bool, err error) {
	for n := 1; n < l.job.Attempts && !asked && err == nil; n++ {
		_, asked, err = l.Office.Engine.Journal.FindInput(ctx, l.job.SessionID, askID(n))
	}
	return asked, err
}

// run submits an input unless that has been done, and awaits its run until the attempt's time is up.
func (l *lane) run(ctx context.Context, input journal.Input) (engine.Outcome, error) {
	e, run := l.Office.Engine, journal.RunID{Session: l.job.SessionID}
	input.Source, input.Unattended = string(journal.Automation), true
	event, found, err := e.Journal.FindInput(ctx, run.Session, input.ID)
	if run.Number = event.Run; err == nil && !found {
		var accepted engine.Accepted
		if err = context.Cause(ctx); err == nil {
			accepted, err = e.Submit(ctx, run.Session, input)
		}
		run = accepted.Run
	}
	if err != nil {
		return engine.Outcome{}, err
	}
	outcome, err := e.Await(ctx, run)
	if err != nil && errors.Is(context.Cause(ctx), errTimedOut) {
		if outcome, err = l.cut(l.alive, run); err == nil && outcome.Status == journal.Stopped {
			err = errTimedOut
		}
	}
	return outcome, err
}

// cut stops a run, and returns what it had come to.
func (l *lane) cut(ctx context.Context, run journal.RunID) (engine.Outcome, error) {
	if err := l.Office.Engine.Stop(ctx, run); err != nil {
		return engine.Outcome{}, err
	}
	return l.Office.Engine.Await(ctx, run)
}

// check runs the command that decides whether the slot is worth more. If it is, the ending has no status.
func (l *lane) check(ctx context.Context) (e ending, err error) {
	a := l.automation
	call := a.Command(a.Check, longestTimeout)
	outcome, err := l.run(ctx, journal.Input{ID: fmt.Sprint("check-", l.job.Attempts), Text: lang.T("Check whether there is anything to do."), Call: &call})
	if err != nil {
		return e, err
	}
	seen, err := l.seen(ctx)
	switch receipt := cmp.Or(outcome.Last, &journal.Receipt{}); {
	case outcome.Status == journal.Stopped:
		e.status, e.reason = Stopped, lang.T("It was stopped.")
	case receipt.Exit == nil || *receipt.Exit > 1:
		why := cmp.Or(receipt.Notice, outcome.Error, receipt.Text)
		e.status, e.reason = Failed, lang.T("Its check did not work: %s", snip.Ends(strings.TrimSpace(why), 600, " … "))
	case *receipt.Exit == 1:
		e.status, e.reason, e.cleared = Skipped, lang.T("Its check found nothing to do: %s", snip.Ends(strings.TrimSpace(receipt.Text), 300, " … ")), true
	case receipt.Text == shell.NoOutput:
	case receipt.Text == seen:
		e.status, e.reason = Skipped, lang.T("Its check printed the same as last time.")
	default:
		e.saw = receipt.Text
	}
	return e, err
}

func (l *lane) seen(ctx context.Context) (string, error) {
	seen, _, err := store.One(ctx, l.DB, store.Column[string], `SELECT seen FROM automations WHERE id = $1`, l.automation.id)
	return seen, err
}

// judge says what the agent's run comes to.
func (e *ending) judge(quiet bool) {
	o := e.spent
	if o.Unknown {
		o.Notices = append(o.Notices, lang.T("A call was interrupted, so its outcome is unknown. It was not run again."))
	}
	e.status, e.reason, e.said = Completed, strings.Join(o.Notices, " "), journal.Relayed{Text: o.Answer, Files: o.Presented}
	switch {
	case o.Status == journal.Stopped:
		e.status, e.reason = Stopped, lang.T("It was stopped.")
	case o.Status != journal.Completed:
		e.status, e.reason, e.final = Failed, o.Error, o.WoundDown
	case !quiet || !saysNothing(o.Answer) || len(o.Presented) > 0:
	case e.reason != "": // Its silence may only mean that it could not look.
		e.status, e.said, e.final = Failed, journal.Relayed{}, true
	default:
		e.reason, e.said = lang.T("There was nothing to say."), journal.Relayed{}
	}
}
