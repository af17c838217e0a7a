package automation

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/store"
)

const (
	// connecting is how long a letter waits for an account that has never reached its chat.
	connecting = 2 * time.Minute
	// A failure is told at once if the next slot is further off than soon, and else when it is a habit.
	soon  = time.Hour
	habit = 3
)

// pauses come before each further attempt.
var pauses = [...]time.Duration{10 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute}

// attend carries on an automation's executions in order, so that no two overlap. Each step
// is chosen from the record alone and may be taken again, which is all that recovery needs.
func (s *Scheduler) attend(ctx context.Context, id string) {
	defer s.steps.Delete(id)
	l := &lane{Scheduler: s, alive: ctx}
	defer l.leave()
	for failures := 0; ctx.Err() == nil; {
		step, cancel := context.WithCancel(ctx)
		s.steps.Store(id, cancel) // Before the record is read, so that no change to it goes unseen.
		more, err := l.step(step, id)
		interrupted := step.Err() != nil
		switch cancel(); {
		case err == nil && !more:
			return
		case err == nil || interrupted:
			failures = 0
		default:
			slog.Error("cannot carry on an automation yet", "automation", id, "error", err)
			lanes.Sleep(ctx, lanes.Backoff(failures, 0))
			failures++
		}
	}
}

// A lane is the work on one automation.
type lane struct {
	*Scheduler
	alive context.Context
	// placed says that it holds one of the places.
	placed bool

	automation record
	job        job
}

func (l *lane) leave() {
	if l.placed {
		<-l.places
	}
	l.placed = false
}

// step takes the earliest open execution one step on, and reports whether there was one.
func (l *lane) step(ctx context.Context, id string) (found bool, err error) {
	l.job, found, err = store.One(ctx, l.DB, scanJob, selectJobs+`WHERE executions.id =
		(SELECT id FROM executions WHERE automation_id = $1 AND `+isOpen+` ORDER BY halt = '', slot LIMIT 1)`, id)
	if !found {
		return false, err
	}
	if l.automation, err = l.record(ctx, id); err != nil {
		return true, err
	}
	a, j, now := l.automation, l.job, l.wall()
	switch {
	case j.owes != nil:
		err = l.post(ctx)
	case j.halt != "":
		err = l.obey(ctx)
	case j.Status == Queued && j.Source == Schedule && now.Sub(j.Slot) > a.window():
		err = l.finish(ctx, ending{status: Missed, reason: lang.T("It could not start within its catch-up window.")})
	case !a.needsSession():
		err = l.finish(ctx, ending{status: Completed, said: a.asWritten()})
	case j.Status == Retrying && now.Before(j.wake):
		lanes.Sleep(ctx, min(j.wake.Sub(now), nap))
	case !l.placed:
		l.takePlace(ctx)
	case j.Status == Running:
		err = l.attempt(ctx)
	default:
		err = l.update(`status = $2, attempts = attempts + 1, wake_at = $3, started_at = COALESCE(NULLIF(started_at, 0), $4)`,
			string(Running), now.Add(a.timeout()).UnixMicro(), now.UnixMicro())
	}
	return true, err
}

func (l *lane) takePlace(ctx context.Context) {
	select {
	case l.places <- struct{}{}:
		l.placed = true
	case <-ctx.Done():
	}
}

// update changes the job, unless it has ended.
func (l *lane) update(set string, args ...any) error {
	return l.write(func(tx *store.Tx) error {
		l.updateIn(tx, set, args...)
		return nil
	})
}

func (l *lane) updateIn(tx *store.Tx, set string, args ...any) (found bool) {
	return tx.Count(`UPDATE executions SET `+set+` WHERE id = $1 AND ended_at = 0`, append([]any{l.job.ID}, args...)...) > 0
}

func (r Recipe) asWritten() journal.Relayed { return journal.Relayed{Text: r.Text, Plain: true} }

// obey ends a job as it has been told to.
func (l *lane) obey(ctx context.Context) error {
	e := ending{status: l.job.halt, reason: l.job.Reason, final: true}
	if e.status == Stopped {
		e.reason = lang.T("It was stopped.")
	}
	if l.job.Status == Running && l.job.SessionID != "" {
		run, busy, err := l.Office.Engine.Current(ctx, l.job.SessionID)
		if busy {
			e.spent, err = l.cut(ctx, run)
		}
		if err != nil && fault.KindOf(err) != fault.NotFound {
			return err
		}
	}
	return l.finish(ctx, e)
}

// finish records how an attempt ended, together with the letter that is then owed.
func (l *lane) finish(ctx context.Context, e ending) error {
	defer l.leave()
	a, j, now := l.automation, l.job, l.wall()
	j.Said, j.Saw = e.said, cmp.Or(e.saw, j.Saw)
	const spend = `status = $2, reason = $3, result = $4, cost = cost + $5, tokens = tokens + $6, `
	spent := func(status Status, more ...any) []any {
		return append([]any{string(status), e.reason, store.JSON(j.result), e.spent.Cost, e.spent.Usage.Input + e.spent.Usage.Output}, more...)
	}
	if e.status == Failed && !e.final && j.Attempts < a.attempts() {
		return l.update(spend+`wake_at = $7`, spent(Retrying, now.Add(pauses[max(0, j.Attempts-1)]).UnixMicro())...)
	}

	owes, news := "", e.status != Skipped
	letter, to := l.letterFor(ctx, e, now)
	if to != "" {
		owes = store.JSON(parcel{to, mandate.Letter{ID: j.ID, Speaker: a.Name, Relayed: letter}})
	}
	if e.status == Completed {
		j.Sent, news = to, to != ""
	}
	saw := j.Saw
	j.Saw = "" // Only the automation needs it from now on.
	return l.write(func(tx *store.Tx) error {
		if !l.updateIn(tx, spend+`ended_at = $7, owes = $8, news = $9`, spent(e.status, now.UnixMicro(), owes, news)...) {
			return nil
		}
		switch e.status {
		case Failed:
			tx.Exec(`UPDATE automations SET failures = failures + 1, told = told OR $2 WHERE id = $1`, a.id, to != "")
		case Completed:
			tx.Exec(`UPDATE automations SET failures = 0, told = FALSE, seen = $2 WHERE id = $1`, a.id, saw)
		case Skipped:
			tx.Exec(`UPDATE automations SET failures = 0, told = FALSE, seen = CASE WHEN $2 THEN '' ELSE seen END WHERE id = $1`, a.id, e.cleared)
		}
		return nil
	})
}

// letterFor returns what an ending has to say and to whom, which is nobody if that is nothing.
// Bad news may tell of the owner's settings, so it goes where only the owner reads.
func (l *lane) letterFor(ctx context.Context, e ending, now time.Time) (journal.Relayed, mandate.Address) {
	a, said := l.automation, e.said
	private := func() mandate.Address { return l.Office.Private(ctx, a.To) }
	switch {
	case e.status == Completed && (said.Text != "" || len(said.Files) > 0):
		if e.reason != "" && private() == a.To {
			said.Text += "\n\n⚠️ " + e.reason
		}
		return said, a.To
	case e.status == Missed:
		text := lang.T("%q was due %s, and did not run: Keel was not able to until it was too late.", a.Name, a.say(l.job.Slot, now))
		if a.Text != "" {
			text += "\n\n" + a.Text
		}
		return journal.Relayed{Text: text, Plain: true}, private()
	case e.status == Failed && !a.told && (a.failures+1 >= habit || a.next.IsZero() || a.next.Sub(now) > soon):
		text := lang.T("%q failed. %s", a.Name, e.reason)
		if !a.next.IsZero() || a.Webhook {
			text += "\n\n" + lang.T("It will be tried again when it is next due. You will not be told again until it has worked.")
		}
		return journal.Relayed{Text: text, Plain: true}, private()
	}
	return said, ""
}

// post hands over what a job owes.
func (l *lane) post(ctx context.Context) error {
	var unposted string
	err := l.Office.Post(ctx, l.job.owes.To, l.job.owes.Letter)
	switch kind, waited := fault.KindOf(err), min(time.Since(l.began), l.wall().Sub(l.job.Slot)); {
	case err == nil:
	case kind == fault.Unavailable && waited < connecting:
		lanes.Sleep(ctx, min(max(waited, 20*time.Millisecond), time.Second))
		return nil
	case kind == fault.Unavailable || kind == fault.Invalid:
		unposted = err.Error()
	default:
		return err
	}
	return l.write(func(tx *store.Tx) error {
		tx.Exec(`UPDATE executions SET owes = '', unposted = $2 WHERE id = $1`, l.job.ID, unposted)
		return nil
	})
}
