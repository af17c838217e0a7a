package plan

import (
	"context"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
)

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

// takeUp decides what becomes of the step in hand, now that an edit of it is approved. With new instructions
// it starts afresh, unless it was cut off: that stays for the user to decide. With a new check,
// or new grants for one that has run, its work is checked again.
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
	case (r.InHand.Check != was.Check || r.regranted() && a.Checked.Runs > 0) && a.State != Stopped && a.Session != "":
		again := r.newAttempt()
		again.Session, again.Answer, again.CutOff, again.State = a.Session, a.Answer, a.CutOff, r.afterWork(a.CutOff)
		if a.State == Unchecked {
			a.State = Reported
		}
		r.Attempts = append(r.Attempts, again)
	}
}
