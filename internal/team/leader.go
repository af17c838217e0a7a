package team

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/project"
	"keel/internal/store"
)

// A Succession asks for a new leader.
type Succession struct {
	Agent string `json:"agent,omitempty" maxLength:"100" doc:"Absent keeps the old leader's. Another is refused while there are workers."`
}

// Found gives a project that has been registered its team.
func (t *Teams) Found(ctx context.Context, id string) error {
	_, err := t.Leader(ctx, id)
	return err
}

// Leader returns a project's leader. If it has none, or that is in the trash, it gets one.
func (t *Teams) Leader(ctx context.Context, id string) (journal.Session, error) {
	// Readers come this way, and so wait for no call of the leader's.
	if s, err := t.incumbent(ctx, id); err != nil || s.ID != "" && !s.Trashed {
		return s, err
	}
	if err := t.Projects.Check(ctx, id); err != nil {
		return journal.Session{}, err
	}
	defer t.lock(id)()
	return t.leader(ctx, id)
}

// leader is [Teams.Leader] under the project's lock.
func (t *Teams) leader(ctx context.Context, id string) (journal.Session, error) {
	old, err := t.incumbent(ctx, id)
	if err != nil || old.ID != "" && !old.Trashed {
		return old, err
	}
	return t.appoint(ctx, id, old, Succession{})
}

// incumbent returns the session that leads, which is blank if there is none.
func (t *Teams) incumbent(ctx context.Context, id string) (journal.Session, error) {
	leader, err := t.Projects.Leader(ctx, id)
	if err != nil || leader == "" {
		return journal.Session{}, err
	}
	return t.Engine.Journal.Session(ctx, leader)
}

// Replace gives a project a new leader, who takes over its workers and the reports that wait.
func (t *Teams) Replace(ctx context.Context, id string, wanted Succession) (journal.Session, error) {
	defer t.lock(id)()
	old, err := t.incumbent(ctx, id)
	if err != nil {
		return old, err
	}
	next, err := t.appoint(ctx, id, old, wanted)
	if err != nil || old.ID == "" {
		return next, err
	}
	_, err = t.stop(ctx, old.ID)
	return next, err
}

// Disband dismisses a project's workers and then has it forgotten, since no leader would bound them afterwards.
func (t *Teams) Disband(ctx context.Context, id string, forget func() error) error {
	defer t.lock(id)()
	staff, err := t.teammates(ctx, workers, id)
	for _, w := range staff {
		err = cmp.Or(err, t.dismiss(ctx, w))
	}
	if err != nil {
		return err
	}
	return forget()
}

// agentAfter returns the agent of a project's next leader. A session keeps its agent, with
// that agent's tools and grants, so only a leader of the same one can bound the workers.
func (t *Teams) agentAfter(ctx context.Context, id string, old journal.Session, wanted string) (string, error) {
	staff, err := t.teammates(ctx, workers, id)
	if err != nil {
		return "", err
	}
	present := old.Agent
	if len(staff) > 0 {
		present = staff[0].Agent
	}
	switch {
	case fault.KindOf(t.Engine.Agents.Check(present)) == fault.NotFound:
		return cmp.Or(wanted, permission.DefaultAgent), nil
	case len(staff) > 0 && wanted != "" && wanted != present:
		return "", cmp.Or(t.Engine.Agents.Check(wanted), fault.Conflict.Mark(lang.Errorf(
			"The workers keep the agent %q, and could do more than a leader of another. Dismiss them first, or keep that agent.", present)))
	}
	return cmp.Or(wanted, present), nil
}

// appoint makes a leader in the likeness of the old one, so that no worker gains by the change.
func (t *Teams) appoint(ctx context.Context, id string, old journal.Session, wanted Succession) (journal.Session, error) {
	p, err := t.Projects.Get(ctx, id)
	if err != nil {
		return old, err
	}
	agent, err := t.agentAfter(ctx, id, old, wanted.Agent)
	if err != nil {
		return old, err
	}
	earlier, _, err := store.One(ctx, t.DB, store.Column[int], `SELECT count(*) FROM leaders WHERE project_id = $1`, id)
	rules, unread := t.Engine.Rules.List(ctx, old.Scope(), "", math.MaxInt16)
	if err = cmp.Or(err, unread); err != nil {
		return old, err
	}
	session, err := t.Engine.Create(ctx, t.successor(p, old, agent, fmt.Sprintf("leader:%s:%d", id, earlier)))
	if err != nil {
		return old, err
	}
	t.roll.add(session)
	err = t.write(func(tx *store.Tx) error {
		adopt(tx, p)
		tx.Exec(`INSERT INTO leaders (session_id, project_id) VALUES ($1, $2)`, session, id)
		tx.Exec(`UPDATE projects SET leader = $2 WHERE id = $1`, id, session)
		// Those whose agent has been removed cannot work, and leave.
		tx.Exec(`DELETE FROM workers WHERE project_id = $1 AND (SELECT agent FROM sessions WHERE id = session_id) <> $2`, id, agent)
		for _, rule := range rules.Items {
			if rule.Level == permission.Session && rule.Effect == permission.Deny && rule.Owner == old.ID {
				rule.ID, rule.Owner = store.NewID(), session
				rule.Insert(tx)
			}
		}
		return nil
	})
	if err != nil {
		return old, err
	}
	t.courier.send(id)
	return t.Engine.Journal.Session(ctx, session)
}

func (t *Teams) successor(p project.Project, old journal.Session, agent, key string) engine.Spec {
	spec := engine.Spec{Created: journal.Created{Purpose: journal.Conversation, Post: journal.Leader, Project: p.ID, Dir: p.Path, Agent: agent, Key: key}}
	if old.ID != "" {
		spec.Settings = likeness(old)
		if spec.Settings.Thinking = &old.Thinking; t.Engine.CheckModel(old.Model) == nil {
			spec.Settings.Model = &old.Model
		}
	}
	spec.Settings.Title = new(lang.T("Leader of %.100s", plain(p.Name)))
	return spec
}

// likeness returns the settings that a leader passes on, to its workers and to its successor.
func likeness(leader journal.Session) journal.Changed {
	return journal.Changed{Mode: &leader.Mode, ConfirmFull: leader.Mode == permission.Full, Retention: &leader.Retention}
}

// adopt gives a project its team: a new one, or the one that its directory had before it was forgotten.
func adopt(tx *store.Tx, p project.Project) {
	var forgotten string
	if tx.Find([]any{&forgotten}, `SELECT project_id FROM teams WHERE path = $1 AND project_id NOT IN (SELECT id FROM projects)
		AND NOT EXISTS (SELECT 1 FROM teams WHERE project_id = $2)`, p.Path, p.ID) {
		tx.Exec(`UPDATE teams SET project_id = $2 WHERE project_id = $1`, forgotten, p.ID)
	}
	tx.Exec(`INSERT INTO teams (project_id, path) VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET path = $2`, p.ID, p.Path)
}

// ledBy returns the registered project that a session leads or once led, or "".
func (t *Teams) ledBy(ctx context.Context, session string) (string, error) {
	id, _, err := store.One(ctx, t.DB, store.Column[string], `SELECT id FROM leaders JOIN projects ON id = project_id WHERE session_id = $1`, session)
	return id, err
}

// Follow returns the present leader for any who has led a project, and every other session as it is.
func (t *Teams) Follow(ctx context.Context, session string) (string, error) {
	if !t.roll.has(session) {
		return session, nil
	}
	id, err := t.ledBy(ctx, session)
	if err != nil || id == "" {
		return session, err
	}
	leader, err := t.Leader(ctx, id)
	return leader.ID, err
}

// refuseFormer keeps a leader that was replaced as it is. One whose project is forgotten is a conversation like any other.
func (t *Teams) refuseFormer(ctx context.Context, session string) error {
	type office struct{ leader, path string }
	now, found, err := store.One(ctx, t.DB, func(row store.Row) (o office, err error) {
		err = row.Scan(&o.leader, &o.path)
		return o, err
	}, `SELECT leader, path FROM leaders JOIN projects ON id = project_id WHERE session_id = $1 AND leader <> $1`, session)
	if !found {
		return err
	}
	return fault.Conflict.Mark(lang.Errorf("This leader has been replaced, and can only be read. The present one is the session %s: write /project %s to talk to it.", now.leader, now.path))
}

// stop ends all of a session's runs, the last first so that none starts meanwhile. It returns how many there were.
func (t *Teams) stop(ctx context.Context, session string) (int, error) {
	open, err := store.All(ctx, t.DB, store.Column[int], `SELECT number FROM runs WHERE session_id = $1 AND ended_seq IS NULL ORDER BY number`, session)
	for _, number := range slices.Backward(open) {
		err = cmp.Or(err, t.Engine.Stop(ctx, journal.RunID{Session: session, Number: number}))
	}
	return len(open), err
}
