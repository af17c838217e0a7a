package team

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"keel/internal/card"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

// maxName limits the characters of a worker's name, and of a role's.
const maxName = 60

// hire gives a leader a worker, or the one that this call has given it before. It needs the project's lock.
func (t *Teams) hire(ctx context.Context, call leading, w Teammate, apart bool) (Teammate, error) {
	leader, key := call.leader, "worker:"+call.Key
	id, _, err := t.Engine.Journal.FindSession(ctx, key)
	earlier, unread := t.hired(ctx, id)
	if err = cmp.Or(err, unread); err != nil || earlier.SessionID != "" {
		return earlier, err
	}
	w.project, w.Name = leader.ProjectID, workerName(w.Name)
	if w.Role, err = t.roleNamed(leader, w.Role); err != nil {
		return w, err
	}
	if err := t.checkVacancy(ctx, w); err != nil {
		return w, err
	}
	spec := engine.Spec{Settings: likeness(leader), Created: journal.Created{
		Purpose: journal.Conversation, Post: journal.Worker, Project: leader.ProjectID, Dir: leader.Dir, Agent: leader.Agent, Key: key,
	}}
	if spec.Settings.Title = &w.Name; apart {
		made, err := t.Worktrees.Make(ctx, call.Env, w.Name)
		if err != nil {
			return w, err
		}
		spec.Created = spec.Created.In(made[0])
	}
	if w.SessionID, err = t.Engine.Create(ctx, spec); err != nil {
		return w, err
	}
	t.roll.add(w.SessionID)
	return w, t.write(func(tx *store.Tx) error {
		if c, err := card.In(tx, w.Card); err != nil || c.Status != card.Active {
			w.Card = 0 // It was closed just now, which would have freed the worker.
		}
		tx.Exec(`INSERT INTO workers (session_id, project_id, name, role, card) VALUES ($1, $2, $3, $4, $5)`, w.SessionID, w.project, w.Name, w.Role, w.Card)
		return nil
	})
}

// checkVacancy reports why a project has no room for a worker.
func (t *Teams) checkVacancy(ctx context.Context, w Teammate) error {
	all, err := t.teammates(ctx, workers, w.project)
	switch most := t.Config.Config().Team.MostWorkers(); {
	case err != nil:
		return err
	case strings.Trim(w.Name, ".") == "" || // Dots alone cannot be part of a path.
		utf8.RuneCountInString(w.Name) > maxName:
		return fault.Invalid.Mark(lang.Errorf("A worker needs a name, of at most %d characters.", maxName))
	case slices.ContainsFunc(all, func(other Teammate) bool { return sameName(other.Name, w.Name) }):
		return fault.Conflict.Mark(lang.Errorf("There is a worker named %q already; give it the work, or choose another name.", w.Name))
	case len(all) >= most:
		return fault.Conflict.Mark(lang.Errorf("This project has its limit of %d workers. Use or dismiss one of them, or raise team.workers.", most))
	case w.Card == 0:
		return nil
	}
	c, err := t.cards.Get(ctx, w.Card)
	return cmp.Or(err, takesWorkers(c, w.project))
}

func takesWorkers(c card.Card, project string) error {
	switch {
	case c.ProjectID != project:
		return card.Missing(c.Number)
	case c.Status != card.Active:
		return fault.Conflict.Mark(lang.Errorf("Card #%d is closed, so it takes no worker; make it active first.", c.Number))
	}
	return nil
}

// roleNamed returns a role's name as SLOTS.md has it. Where that defines none, a role is only a label.
func (t *Teams) roleNamed(leader journal.Session, name string) (string, error) {
	if name = plain(name); name == "" {
		return "", nil
	}
	books := t.shelf.of(placeOf(leader))
	role, found := books.role(name)
	switch {
	case books.slots.Problem != "":
		return "", fault.Conflict.Mark(lang.Errorf("No role can be given until SLOTS.md is mended. %s", books.slots.Problem))
	case found:
		return role.Name, nil
	case len(books.roles) > 0:
		return "", fault.Invalid.Mark(lang.Errorf("There is no role %.60q; SLOTS.md has %s.", name, books.roleNames()))
	}
	return name, checkRoleName(name)
}

// seat puts a worker in a slot of a card, and so out of any other. The empty role keeps its own.
func (t *Teams) seat(leader journal.Session, w Teammate, number int, role string) error {
	role, err := t.roleNamed(leader, role)
	if err != nil {
		return err
	}
	return t.write(func(tx *store.Tx) error {
		c, err := card.In(tx, number)
		tx.Exec(`UPDATE workers SET card = $2, role = $3 WHERE session_id = $1`, w.SessionID, number, cmp.Or(role, w.Role))
		return cmp.Or(err, takesWorkers(c, w.project))
	})
}

// unseat frees a worker, if it is still on that card.
func (t *Teams) unseat(w Teammate, number int) error {
	return t.write(func(tx *store.Tx) error {
		tx.Exec(`UPDATE workers SET card = 0 WHERE session_id = $1 AND card = $2`, w.SessionID, number)
		return nil
	})
}

func freeSlots(tx *store.Tx, number int) {
	tx.Exec(`UPDATE workers SET card = 0 WHERE card = $1`, number)
}

// dismiss stops a worker, and archives its session. It leaves the team last, so that a repeat finishes the job.
func (t *Teams) dismiss(ctx context.Context, w Teammate) error {
	if _, err := t.stop(ctx, w.SessionID); err != nil {
		return err
	}
	if err := t.Engine.Change(ctx, w.SessionID, journal.Changed{Archived: new(true)}); err != nil {
		return err
	}
	return t.write(func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM workers WHERE session_id = $1`, w.SessionID)
		return nil
	})
}
