package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
)

// An Action is something that the user does to a plan. No tool does any.
type Action string

// The actions.
const (
	Approve Action = "approve"
	Accept  Action = "accept"
	Retry   Action = "retry"
	Raise   Action = "raise"
	Pause   Action = "pause"
	Resume  Action = "resume"
	Discard Action = "discard"
	Cancel  Action = "cancel"
	// Edit is done by [Desk.Revise].
	Edit Action = "edit"
)

// Actions returns those that [Desk.Do] takes.
func Actions() []Action {
	return []Action{Approve, Accept, Retry, Raise, Pause, Resume, Discard, Cancel}
}

// Particulars go with an action.
type Particulars struct {
	Version int     `json:"version,omitempty" doc:"The version to approve, which must be the latest."`
	Attempt int     `json:"attempt,omitempty" doc:"If given, accept and retry are refused unless this attempt is the latest."`
	Note    string  `json:"note,omitempty" doc:"What retry tells the next attempt."`
	Budget  Amounts `json:"budget,omitzero" required:"false" doc:"What raise sets. By default it allows as much again of whatever is spent."`
}

// actions returns what the user can do now.
func (r *record) actions() []Action {
	switch status := r.status(); {
	case status.ended():
		return []Action{}
	case r.Approved == 0:
		return []Action{Approve, Edit, Discard}
	case status == Drafted:
		return []Action{Approve, Edit, Cancel}
	case status == Paused && r.current().live():
		return []Action{Resume, Cancel}
	case status == Paused:
		return []Action{Resume, Edit, Cancel}
	case status != NeedsUser:
		return []Action{Pause, Cancel}
	case r.need() == NeedsBudget:
		return []Action{Raise, Edit, Cancel}
	}
	return []Action{Accept, Retry, Edit, Cancel}
}

// allows reports why an action does not fit the plan as it stands. To cancel a draft is to discard it.
func (r *record) allows(action Action) error {
	if now := r.actions(); slices.Contains(now, action) || action == Cancel && slices.Contains(now, Discard) {
		return nil
	}
	if action == Edit && !r.status().ended() {
		return fault.Conflict.Mark(lang.Errorf("A plan is edited while it is at rest. Pause it, and let its step stop."))
	}
	return fault.Conflict.Mark(lang.Errorf("That does not apply to this plan now. %s", r.summary(r.status())))
}

// Do does what the user says to a plan.
func (d *Desk) Do(ctx context.Context, id string, action Action, with Particulars) (Plan, error) {
	var wasDraft bool
	with.Note = d.Engine.Vault.Redact(strings.TrimSpace(with.Note))
	r, err := d.change(ctx, id, func(r *record) error {
		wasDraft = r.Approved == 0
		if err := r.allows(action); err != nil {
			return err
		}
		return r.obey(action, with)
	})
	if err == nil && wasDraft {
		err = d.endPlanning(ctx, r.Session)
	}
	if err == nil {
		err = d.halt(ctx, r)
	}
	if err != nil {
		return Plan{}, err
	}
	return d.show(ctx, r)
}

func (r *record) obey(action Action, with Particulars) error {
	switch action {
	case Approve:
		return r.approve(with.Version)
	case Accept:
		return r.rule(Accepted, with)
	case Retry:
		return r.rule(Retried, with)
	case Raise:
		return r.raise(with.Budget)
	case Resume:
		r.Paused = false
	case Pause:
		r.Paused, r.Halting = true, r.current().live()
	case Cancel, Discard:
		r.Cancelled, r.Halting = true, r.current().live()
	}
	return nil
}

func (r *record) approve(version int) error {
	if version == 0 {
		return fault.Invalid.Mark(lang.Errorf("Name the version that you approve. The latest is %d.", r.latest.Number))
	}
	if version != r.latest.Number {
		return r.stale(version)
	}
	r.Approved, r.Paused = version, false
	r.takeUp()
	return nil
}

func (r *record) stale(version int) error {
	return fault.Conflict.Mark(lang.Errorf("Version %d is not the latest. Read version %d first.", version, r.latest.Number))
}

func (r *record) rule(ruling Ruling, with Particulars) error {
	a := r.current()
	switch {
	case with.Attempt != 0 && with.Attempt != a.Number:
		return fault.Conflict.Mark(lang.Errorf("The plan has moved on since that attempt. %s", r.summary(r.status())))
	case longer(with.Note, maxText):
		return fault.Invalid.Mark(lang.Errorf("The note is over the limit of %d characters.", maxText))
	}
	a.Ruling, a.Note = ruling, with.Note
	return nil
}

// raise approves a version that differs only in its budget.
func (r *record) raise(wanted Amounts) error {
	p := r.latest.Proposal
	p.Budget = wanted.or(p.Budget.renewed(r.spent()))
	if _, some := p.Budget.left(r.spent()); !some {
		return fault.Invalid.Mark(lang.Errorf("The budget must be above what is spent already: %s.", r.spent()))
	}
	r.add(p, "user")
	r.Approved = r.latest.Number
	return nil
}

// halt stops the live run of a plan that is paused or cancelled. The runner does the
// same after it starts one, so whichever of the two comes second finds the other's work.
func (d *Desk) halt(ctx context.Context, r *record) error {
	if !r.Halting {
		return nil
	}
	run, found, err := d.liveRun(ctx, r)
	if found {
		err = d.Engine.Stop(ctx, run)
	}
	return unlessGone(err)
}

// Delete ends a plan, and removes it with the sessions of its steps.
func (d *Desk) Delete(ctx context.Context, id string) error {
	d.changing.Lock()
	defer d.changing.Unlock()
	r, err := d.load(ctx, id)
	if err != nil {
		return err
	}
	if r.status() == Drafted && r.Approved == 0 {
		err = d.endPlanning(ctx, r.Session)
	}
	for _, a := range r.Attempts {
		if a.Session != "" {
			err = cmp.Or(err, unlessGone(d.Engine.Delete(ctx, a.Session)))
		}
	}
	if err != nil {
		return err
	}
	defer d.Changed()
	return d.DB.Exec(`DELETE FROM plans WHERE id = $1`, id)
}

func unlessGone(err error) error {
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	return err
}
