package plan

import (
	"cmp"
	"context"
	"time"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/permission"
	"keel/internal/store"
)

const instruction = "[Keel: The user wants a plan for this, and the session is read-only until they approve or discard one. Look into what you need to, " +
	"then load the tools of the group plans and call draft_plan. Do none of the work yourself.]"

// Begin makes a session read-only, and sends it a goal to draft a plan for.
func (d *Desk) Begin(ctx context.Context, id string, goal journal.Input) (outcome command.Outcome, err error) {
	session, err := d.Engine.Journal.Session(ctx, id)
	if err == nil {
		err = d.Engine.CheckInput(goal)
	}
	if err != nil {
		return outcome, err
	}
	able, unread := d.canDraft(ctx, id)
	_, planning, err := d.earlierMode(ctx, id)
	switch {
	case unread != nil || err != nil:
		return outcome, cmp.Or(unread, err)
	case !able:
		return outcome, fault.Conflict.Mark(lang.Errorf("This session cannot draft plans. That takes the owner's own conversation, with an agent that has the tools \"plans\"."))
	case session.Trashed:
		return outcome, fault.Conflict.Mark(lang.Errorf("This session is in the trash; restore it to go on in it."))
	case session.Busy && !planning:
		return outcome, fault.Conflict.Mark(lang.Errorf("Planning would make the work in progress read-only. Wait for it to end, or /stop it."))
	case !planning:
		if err := d.beginPlanning(ctx, session); err != nil {
			return outcome, err
		}
	}
	goal.ForModel, goal.Steer = instruction, false
	accepted, err := d.Engine.Submit(ctx, id, goal)
	return command.Outcome{RunID: accepted.Run.String(), Seq: accepted.Seq}, err
}

// beginPlanning changes the mode first, since that forgets any earlier one. A crash in between leaves the session read-only.
func (d *Desk) beginPlanning(ctx context.Context, session journal.Session) error {
	if err := d.Engine.Change(ctx, session.ID, journal.Changed{Mode: new(permission.ReadOnly)}); err != nil {
		return err
	}
	return d.DB.Exec(`INSERT INTO planning (session_id, mode) VALUES ($1, $2) ON CONFLICT DO NOTHING`, session.ID, string(session.Mode))
}

// earlierMode returns the mode that a session had before planning, if it is planning.
func (d *Desk) earlierMode(ctx context.Context, session string) (mode permission.Mode, planning bool, err error) {
	return store.One(ctx, d.DB, store.Column[permission.Mode], `SELECT mode FROM planning WHERE session_id = $1`, session)
}

func (d *Desk) endPlanning(ctx context.Context, session string) error {
	mode, planning, err := d.earlierMode(ctx, session)
	if !planning {
		return err
	}
	return d.Engine.Change(ctx, session, journal.Changed{Mode: &mode, ConfirmFull: mode == permission.Full})
}

// Project ends a session's planning with any change of its mode, so that a later choice of the user's stands.
func Project(tx *store.Tx, session string, event journal.Event) {
	if changed, ok := event.Body.(journal.Changed); ok && changed.Mode != nil {
		tx.Exec(`DELETE FROM planning WHERE session_id = $1`, session)
	}
}

// draftOf returns the plan that a conversation is still talking over, or nil.
func (d *Desk) draftOf(ctx context.Context, session string) (*record, error) {
	drafts, err := store.All(ctx, d.DB, scanRecord, selectRecords+`WHERE session_id = $1 AND status = 'draft'`, session)
	for _, r := range drafts {
		if r.Approved == 0 {
			return r, nil
		}
	}
	return nil, err
}

// draft makes an agent's proposal the next version of its conversation's draft, or the first of a new one.
func (d *Desk) draft(ctx context.Context, session, dir string, p Proposal) (*record, error) {
	d.changing.Lock()
	defer d.changing.Unlock()
	r, err := d.draftOf(ctx, session)
	for r == nil && err == nil {
		id := newID()
		if _, err = d.load(ctx, id); fault.KindOf(err) == fault.NotFound {
			r, err = &record{ID: id, Session: session, CreatedAt: time.Now()}, nil
		}
	}
	if err == nil {
		r.latest.Setting, r.Address, err = d.inherit(ctx, session, dir)
	}
	if err == nil {
		err = d.propose(ctx, r, p, "agent")
	}
	if err != nil {
		return nil, err
	}
	return r, d.save(r)
}

// inherit returns a session's mandate as it is outside planning. It names its directory and
// its mode outright, so that what the user approves does not follow a later change of the defaults.
func (d *Desk) inherit(ctx context.Context, session, dir string) (mandate.Mandate, mandate.Address, error) {
	m, address, err := d.Office.Of(ctx, session)
	earlier, _, unread := d.earlierMode(ctx, session)
	if m.ProjectID, m.Dir, m.Mode = "", dir, cmp.Or(earlier, m.Mode, permission.Auto); m.Mode == permission.Full {
		m.Mode = permission.Auto
	}
	return m, address, cmp.Or(err, unread)
}
