package plan

import (
	"context"
	"time"

	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/transcript"
)

// A Plan is a record as the user sees it.
type Plan struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Status   Status   `json:"status" enum:"draft,queued,running,waiting,needs_you,paused,completed,cancelled,discarded"`
	Need     Need     `json:"need,omitempty" enum:"review,uncertain,failed,budget" doc:"Why its status is needs_you."`
	Summary  string   `json:"summary" doc:"How it stands, in one line."`
	Idle     string   `json:"idle,omitempty" doc:"Why it will not move although it could: this process runs no plans."`
	Actions  []Action `json:"actions" nullable:"false" enum:"approve,accept,retry,raise,pause,resume,edit,discard,cancel" doc:"What the user can do now."`
	Session  string   `json:"session_id" doc:"The conversation that drafted it."`
	Latest   Edition  `json:"latest"`
	Terms    Terms    `json:"terms" doc:"The latest version as it must be shown before it is approved."`
	Approved int      `json:"approved" doc:"The version that was last approved, or 0."`
	Done     int      `json:"done" doc:"How many steps are done. They are the first."`
	Spent    Amounts  `json:"spent"`

	Attempts []StepAttempt    `json:"attempts" nullable:"false" doc:"Oldest first. A list has only the latest."`
	Wait     *journal.Wait    `json:"wait,omitempty" doc:"What its step is waiting for."`
	Card     *transcript.Card `json:"card,omitempty" doc:"That, in words."`

	CreatedAt time.Time `json:"created_at"`
	ChangedAt time.Time `json:"changed_at" doc:"For a plan that has ended, when it did."`
}

func (d *Desk) show(ctx context.Context, r *record) (Plan, error) {
	p := Plan{
		ID: r.ID, Title: r.latest.Title, Status: r.status(), Actions: r.actions(), Session: r.Session,
		Latest: r.latest, Terms: termsOf(r.latest), Approved: r.Approved, Done: r.done(), Spent: r.spent(),
		Attempts: append([]StepAttempt{}, r.Attempts...), CreatedAt: r.CreatedAt, ChangedAt: r.changedAt,
	}
	if p.Status == NeedsUser {
		p.Need = r.need()
	}
	if p.Status == Running && r.working() != "" {
		waits, err := d.Engine.Journal.Approvals(ctx, r.working(), "", 1)
		if err != nil {
			return p, err
		}
		for _, open := range waits.Items {
			p.Status, p.Wait, p.Card = Waiting, &open.Wait, new(transcript.CardOf(open.Wait))
		}
	}
	if (p.Status == Queued || p.Status == Running) && !d.crew.present() && !d.duty.Attended() {
		p.Idle = whyIdle(d.Engine.Quiet)
	}
	p.Summary = r.summary(p.Status)
	return p, nil
}

// Get returns one plan, with all its attempts.
func (d *Desk) Get(ctx context.Context, id string) (Plan, error) {
	r, err := d.load(ctx, id)
	if err != nil {
		return Plan{}, err
	}
	return d.show(ctx, r)
}

// List returns the plans of a filter, from the one that changed last.
func (d *Desk) List(ctx context.Context, f Filter, cursor string, limit int) (store.Page[Plan], error) {
	records, err := d.records(ctx, f, cursor, limit)
	page := store.Page[Plan]{Items: make([]Plan, len(records.Items)), Next: records.Next}
	for i, r := range records.Items {
		p, err := d.show(ctx, r)
		if err != nil {
			return page, err
		}
		p.Attempts = p.Attempts[max(0, len(p.Attempts)-1):]
		page.Items[i] = p
	}
	return page, err
}

// NeedingUser lists the drafts, and the plans that cannot go on without the user. That
// leaves out those that are [Waiting], since the list of approvals has what they wait for.
func (d *Desk) NeedingUser(ctx context.Context, cursor string, limit int) (store.Page[Plan], error) {
	return d.List(ctx, Filter{Statuses: []Status{Drafted, NeedsUser}}, cursor, limit)
}

// UnderWay lists the other plans that have not ended.
func (d *Desk) UnderWay(ctx context.Context, cursor string, limit int) (store.Page[Plan], error) {
	return d.List(ctx, Filter{Statuses: []Status{Queued, Running, Waiting, Paused}}, cursor, limit)
}

// EndedAfter lists the plans that were completed or cancelled after a time.
func (d *Desk) EndedAfter(ctx context.Context, after time.Time, cursor string, limit int) (store.Page[Plan], error) {
	return d.List(ctx, Filter{Statuses: []Status{Completed, Cancelled}, After: after}, cursor, limit)
}
