package automation

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/store"
)

// A Status says what has come of a slot.
type Status string

// The statuses.
const (
	Queued  Status = "queued"
	Running Status = "running"
	// Retrying ones have failed, and wait for their next attempt.
	Retrying Status = "retrying"
	// Delivering and Undelivered are never stored: they are a completed one whose message has not arrived.
	Delivering  Status = "delivering"
	Undelivered Status = "undelivered"
	Completed   Status = "completed"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
	Missed      Status = "missed"
	Stopped     Status = "stopped"
)

// Open reports whether more will come of it unaided.
func (s Status) Open() bool { return s == Queued || s == Running || s == Retrying || s == Delivering }

// A Source says what fired an execution.
type Source string

// The sources.
const (
	Schedule Source = "schedule"
	Webhook  Source = "webhook"
	Manual   Source = "manual"
)

// listedResult is how many characters of a result a list has.
const listedResult = 4000

// An Execution is the record of one slot.
type Execution struct {
	ID           string    `json:"id"`
	AutomationID string    `json:"automation_id"`
	Name         string    `json:"name" doc:"The automation's."`
	Slot         time.Time `json:"slot" doc:"When it was due, or was asked for."`
	Slots        int       `json:"slots" doc:"1, but for the record that stands for the earliest slots of a gap of more than 1,000."`
	Source       Source    `json:"source" enum:"schedule,webhook,manual"`
	Status       Status    `json:"status" enum:"queued,running,retrying,delivering,completed,undelivered,failed,skipped,missed,stopped"`
	Reason       string    `json:"reason,omitempty" doc:"Why it has that status, or what it had to leave out."`

	Result    string               `json:"result,omitempty" doc:"Its own, and absent if it has none."`
	Shortened bool                 `json:"shortened,omitempty" doc:"A list has only the start of a long result."`
	Plain     bool                 `json:"plain,omitempty" doc:"The result is a text to show as written, and not Markdown."`
	Files     []journal.Attachment `json:"files,omitempty" nullable:"false"`
	To        mandate.Address      `json:"to,omitempty" doc:"Where the result went."`
	Payload   string               `json:"payload,omitempty" doc:"The body that its webhook brought. Lists leave it out."`

	SessionID string    `json:"session_id,omitempty" doc:"Where its transcript is."`
	Attempts  int       `json:"attempts"`
	Cost      float64   `json:"cost" doc:"In US dollars."`
	Tokens    int       `json:"tokens"`
	StartedAt time.Time `json:"started_at,omitzero"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// A job is an execution with all that is needed to carry it on.
type job struct {
	Execution
	result
	// wake is when its attempt times out, or the next begins.
	wake time.Time
	// halt is the status with which it has been told to end.
	halt Status
	owes *parcel
	// unposted is why that could not be handed over.
	unposted string
}

// A result is what a job has come to. Its JSON is a storage format.
type result struct {
	Said journal.Relayed `json:"said,omitzero"`
	// Sent is where that went.
	Sent mandate.Address `json:"sent,omitempty"`
	// Saw is what its check printed.
	Saw string `json:"saw,omitempty"`
}

// A parcel is a letter that has yet to be posted. Its JSON is a storage format.
type parcel struct {
	To     mandate.Address `json:"to"`
	Letter mandate.Letter  `json:"letter"`
}

const (
	selectJobs = `SELECT executions.id, automation_id, name, slot, slots, source, status, reason, session_id, attempts, cost, tokens,
		started_at, ended_at, result, wake_at, halt, owes, unposted FROM executions JOIN automations ON automations.id = automation_id `
	// isOpen chooses the executions that have work left, as their index says it.
	isOpen = `(ended_at = 0 OR owes <> '')`
)

func scanJob(row store.Row) (j job, err error) {
	err = row.Scan(&j.ID, &j.AutomationID, &j.Name, (*instant)(&j.Slot), &j.Slots, &j.Source, &j.Status, &j.Reason, &j.SessionID, &j.Attempts, &j.Cost, &j.Tokens,
		(*instant)(&j.StartedAt), (*instant)(&j.EndedAt), fromJSON{&j.result}, (*instant)(&j.wake), &j.halt, fromJSON{&j.owes}, &j.unposted)
	return j, err
}

// present returns a job as people see it, which is completed only once its message has arrived.
func (s *Scheduler) present(ctx context.Context, j job) (x Execution, err error) {
	x = j.Execution
	x.Result, x.Plain, x.Files, x.To = j.Said.Text, j.Said.Plain, j.Said.Files, j.Sent
	if x.Status != Completed || x.To == "" {
		return x, nil
	}
	arrived, trouble := j.owes == nil && j.unposted == "", j.unposted
	if arrived && x.To.IsChat() {
		arrived, trouble, err = s.Office.Chats.Fate(ctx, x.ID)
	}
	if trouble != "" {
		x.Status, x.Reason = Undelivered, trouble
	} else if !arrived {
		x.Status = Delivering
	}
	return x, err
}

// Execution returns one, whole.
func (s *Scheduler) Execution(ctx context.Context, id string) (Execution, error) {
	j, found, err := store.One(ctx, s.DB, scanJob, selectJobs+`WHERE executions.id = $1`, id)
	if err == nil && !found {
		err = fault.NotFound.Mark(lang.Errorf("There is no execution %.40q.", id))
	}
	if err == nil && j.Source == Webhook {
		j.Payload, err = s.payload(ctx, id)
	}
	if err != nil {
		return Execution{}, err
	}
	return s.present(ctx, j)
}

func (s *Scheduler) payload(ctx context.Context, id string) (string, error) {
	payload, _, err := store.One(ctx, s.DB, store.Column[string], `SELECT payload FROM executions WHERE id = $1`, id)
	return payload, err
}

func (s *Scheduler) executions(ctx context.Context, rest string, args ...any) ([]Execution, error) {
	jobs, err := store.All(ctx, s.DB, scanJob, selectJobs+rest, args...)
	all := make([]Execution, len(jobs))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = s.present(ctx, jobs[i])
		start := fmt.Sprintf("%.*s", listedResult, all[i].Result)
		all[i].Result, all[i].Shortened = start, start != all[i].Result
	}
	return all, err
}

// History lists an automation's executions, latest first.
func (s *Scheduler) History(ctx context.Context, id, cursor string, limit int) (store.Page[Execution], error) {
	before, beforeID, err := store.Before(cursor)
	_, missing := s.record(ctx, id)
	if err = cmp.Or(err, missing); err != nil {
		return store.Page[Execution]{}, err
	}
	rows, err := s.executions(ctx, `WHERE automation_id = $1 AND (slot, executions.id) < ($2, $3) ORDER BY slot DESC, executions.id DESC LIMIT $4`,
		id, before, beforeID, limit+1)
	return store.Paged(rows, limit, func(x Execution) string { return store.Cursor(x.Slot, x.ID) }), err
}

// Underway lists the executions that have not ended, earliest first.
func (s *Scheduler) Underway(ctx context.Context, limit int) ([]Execution, error) {
	return s.executions(ctx, `WHERE executions.id IN (SELECT id FROM executions WHERE `+isOpen+` AND ended_at = 0) ORDER BY slot LIMIT $1`, limit)
}

// A Streak is the executions of one automation that ended in one way.
type Streak struct {
	Latest Execution `json:"latest"`
	Count  int       `json:"count"`
}

// Finished lists what has ended after a time, latest first. Slots that were skipped, or had nothing to say, are left out.
func (s *Scheduler) Finished(ctx context.Context, after time.Time, limit int) ([]Streak, error) {
	streaks, err := store.All(ctx, s.DB, func(row store.Row) (k Streak, err error) {
		err = row.Scan(&k.Latest.AutomationID, &k.Latest.Status, (*instant)(&k.Latest.EndedAt), &k.Count)
		return k, err
	}, `SELECT automation_id, status, max(ended_at), sum(slots) FROM executions WHERE news AND ended_at > $1
		GROUP BY automation_id || status, automation_id, status ORDER BY max(ended_at) DESC LIMIT $2`, store.Micros(after), limit)
	found := streaks[:0]
	for i := 0; i < len(streaks) && err == nil; i++ {
		var latest []Execution
		x := streaks[i].Latest
		latest, err = s.executions(ctx, `WHERE executions.id IN (SELECT id FROM executions WHERE news AND ended_at = $1 AND automation_id || status = $2)
			ORDER BY slot DESC LIMIT 1`, x.EndedAt.UnixMicro(), x.AutomationID+string(x.Status))
		if len(latest) > 0 {
			found = append(found, Streak{latest[0], streaks[i].Count})
		}
	}
	return found, err
}

// Converse returns a conversation in which the user can reply to an execution's result.
func (s *Scheduler) Converse(ctx context.Context, id string) (session string, err error) {
	x, err := s.Execution(ctx, id)
	if err != nil {
		return "", err
	}
	if id, ok := x.To.Session(); ok {
		if origin, err := s.Office.Engine.Journal.Session(ctx, id); err == nil && !origin.Trashed {
			return id, nil
		}
	}
	said := journal.Relayed{Text: cmp.Or(x.Result, x.Reason), Plain: x.Plain || x.Result == "", Files: x.Files}
	if x.EndedAt.IsZero() || said.Text == "" && len(said.Files) == 0 {
		return "", fault.Conflict.Mark(lang.Errorf("That execution has no result to reply to."))
	}
	a, err := s.record(ctx, x.AutomationID)
	if err != nil {
		return "", err
	}
	return s.Office.Converse(ctx, a.Mandate, mandate.Letter{ID: x.ID, Speaker: x.Name, Relayed: said})
}
