package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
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
	return fault.Conflict.Mark(lang.Errorf("%q does not apply to this plan now. %s", action, r.summary(r.status())))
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

// takeUp decides what becomes of the step in hand, now that an edit of it is approved. With new instructions
// it starts afresh, unless it was cut off: that stays for the user to decide. With a new check, its work is checked again.
func (r *record) takeUp() {
	a, was := r.current(), r.InHand
	if a.Number == 0 || a.Ruling != "" || r.done() == len(r.latest.Steps) {
		return
	}
	switch r.InHand = r.step(); {
	case r.InHand.Instructions != was.Instructions && !a.CutOff:
		a.Ruling = Retried
	case r.InHand.Instructions != was.Instructions: // Another step's check would prove nothing about it.
		a.State = Uncertain
	case r.InHand.Check != was.Check && a.State != Stopped && a.Session != "":
		again := r.newAttempt()
		again.Session, again.Answer, again.CutOff, again.State = a.Session, a.Answer, a.CutOff, r.afterWork(a.CutOff)
		if a.State == Unchecked {
			a.State = Reported
		}
		r.Attempts = append(r.Attempts, again)
	}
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

// add makes a proposal the latest version.
func (r *record) add(p Proposal, by string) {
	p.Budget = p.Budget.or(r.latest.Budget).or(defaultBudget)
	r.latest = Edition{Proposal: p, Number: r.latest.Number + 1, By: by, At: time.Now(), Setting: r.latest.Setting}
}

// propose adds a version, unless its proposal breaks a limit or asks for what cannot be granted.
func (d *Desk) propose(ctx context.Context, r *record, p Proposal, by string) error {
	p, err := p.tidied(d.Engine.Vault.Redact)
	if err != nil {
		return err
	}
	if done := r.done(); len(p.Steps) <= done || !slices.Equal(p.Steps[:done], r.latest.Steps[:done]) {
		return fault.Invalid.Mark(lang.Errorf("The steps that are done must stay as they are, with at least one after them."))
	}
	checked, err := d.Office.Check(ctx, Edition{Proposal: p, Setting: r.latest.Setting}.mandate(), r.latest.Grants...)
	if err != nil {
		return err
	}
	p.Grants = append([]permission.Target{}, checked.Grants...)
	r.add(p, by)
	return nil
}

// Revise makes a new version, to be approved, out of the user's edit of the latest.
func (d *Desk) Revise(ctx context.Context, id string, base int, p Proposal) (Plan, error) {
	r, err := d.change(ctx, id, func(r *record) error {
		if err := r.allows(Edit); err != nil {
			return err
		}
		if base != r.latest.Number {
			return r.stale(base)
		}
		return d.propose(ctx, r, p, "user")
	})
	if err != nil {
		return Plan{}, err
	}
	return d.show(ctx, r)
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
	return d.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM plans WHERE id = $1`, id)
		return nil
	})
}

func unlessGone(err error) error {
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	return err
}
