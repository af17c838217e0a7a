package team

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

// A Light says at a glance how a session stands.
type Light string

// The lights.
const (
	Idle     Light = "idle"
	Unread   Light = "unread"
	Running  Light = "running"
	NeedsYou Light = "needs_you"
)

// urgency goes from the light that matters least.
var urgency = []Light{Idle, Unread, Running, NeedsYou}

func (l Light) or(other Light) Light {
	return urgency[max(0, slices.Index(urgency, l), slices.Index(urgency, other))]
}

// Words names it for people.
func (l Light) Words() string {
	switch l {
	case NeedsYou:
		return lang.T("needs you")
	case Running:
		return lang.T("running")
	case Unread:
		return lang.T("unread")
	}
	return lang.T("idle")
}

// A Teammate is a leader or a worker.
type Teammate struct {
	SessionID string    `json:"session_id"`
	Name      string    `json:"name" doc:"A leader's is its session's title."`
	Agent     string    `json:"agent"`
	Role      string    `json:"role,omitempty" doc:"A worker's."`
	Card      int       `json:"card,omitempty" doc:"The card whose slot a worker fills."`
	Light     Light     `json:"light" enum:"needs_you,running,unread,idle" doc:"POST /api/sessions/{id}/seen clears unread; for a leader, that of its workers too."`
	CreatedAt time.Time `json:"created_at"`

	project string
}

// selectTeammates reads from a table m of members, each with the leader of its project. What a worker said
// reaches the user through that leader, so a look at either counts.
const selectTeammates = `SELECT s.id, m.project_id, COALESCE(NULLIF(m.name, ''), s.title), s.agent, m.role, m.card, s.created_at, CASE
		WHEN EXISTS (SELECT 1 FROM waits WHERE session_id = s.id AND outcome = '' AND expires_at > $2) THEN 'needs_you'
		WHEN EXISTS (SELECT 1 FROM runs WHERE session_id = s.id AND ended_seq IS NULL) THEN 'running'
		WHEN (SELECT at FROM events WHERE session_id = s.id AND seq = (SELECT ended_seq FROM runs WHERE session_id = s.id ORDER BY number DESC LIMIT 1))
			> (SELECT max(at) FROM (SELECT at FROM home_seen UNION ALL SELECT at FROM sessions_seen WHERE session_id IN (s.id, m.leader)) AS looks) THEN 'unread'
		ELSE 'idle' END
	FROM m CROSS JOIN sessions s WHERE s.id = m.session_id AND s.trashed_at = 0 AND $1 IN ('', m.project_id) ORDER BY s.created_at, s.id`

// The tables of members.
const (
	workers        = `WITH m AS (SELECT session_id, project_id, workers.name, role, card, leader FROM workers JOIN projects ON id = project_id) `
	presentLeaders = `WITH m AS (SELECT leader AS session_id, id AS project_id, '' AS name, '' AS role, 0 AS card, leader FROM projects) `
	formerLeaders  = `WITH m AS (SELECT session_id, project_id, '' AS name, '' AS role, 0 AS card, leader FROM leaders JOIN projects ON id = project_id WHERE session_id <> leader) `
)

// teammates lists a table's members, oldest first. The empty project means all.
func (t *Teams) teammates(ctx context.Context, table, project string) ([]Teammate, error) {
	return store.All(ctx, t.DB, func(row store.Row) (m Teammate, err error) {
		var created int64
		err = row.Scan(&m.SessionID, &m.project, &m.Name, &m.Agent, &m.Role, &m.Card, &created, &m.Light)
		m.CreatedAt = time.UnixMicro(created)
		return m, err
	}, table+selectTeammates, project, time.Now().UnixMicro())
}

// plain makes a name one line, and the same however it was typed.
func plain(name string) string { return snip.Legible(norm.NFC.String(name)) }

// workerName drops the sign with which one is addressed.
func workerName(name string) string { return strings.TrimLeft(plain(name), "@ ") }

func sameName(a, b string) bool { return strings.EqualFold(plain(a), plain(b)) }

// worker finds one of a project's by its name or its session.
func (t *Teams) worker(ctx context.Context, project, name string) (Teammate, error) {
	all, err := t.teammates(ctx, workers, project)
	if err != nil {
		return Teammate{}, err
	}
	names := make([]string, len(all))
	for i, w := range all {
		if names[i] = w.Name; w.SessionID == name || sameName(w.Name, workerName(name)) {
			return w, nil
		}
	}
	if len(all) == 0 {
		return Teammate{}, fault.NotFound.Mark(lang.Errorf("There is no worker %.60q; this project has none.", name))
	}
	return Teammate{}, fault.NotFound.Mark(lang.Errorf("There is no worker %.60q; this project has %s.", name, strings.Join(names, ", ")))
}

// hired returns what the store has on a worker, which is blank once it has been dismissed.
func (t *Teams) hired(ctx context.Context, session string) (Teammate, error) {
	w, _, err := store.One(ctx, t.DB, func(row store.Row) (w Teammate, err error) {
		err = row.Scan(&w.SessionID, &w.project, &w.Name, &w.Role, &w.Card)
		return w, err
	}, `SELECT session_id, project_id, name, role, card FROM workers WHERE session_id = $1`, session)
	return w, err
}
