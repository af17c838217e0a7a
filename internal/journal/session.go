package journal

import (
	"context"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/store"
)

// A Session is the summary of a journal that lists show.
type Session struct {
	ID        string  `json:"id"`
	Title     string  `json:"title" doc:"Until one is set, the start of the first message."`
	Purpose   Purpose `json:"purpose" enum:"conversation,automation,subagent" doc:"Only conversations are listed."`
	Post      Post    `json:"post,omitempty" enum:"leader,worker,room"`
	ParentID  string  `json:"parent_id,omitempty" doc:"The session that a subagent works for."`
	Dir       string  `json:"dir" doc:"The directory in which it works."`
	ProjectID string  `json:"project_id,omitempty"`
	Agent     string  `json:"agent"`
	Channel   string  `json:"channel,omitempty" doc:"The account in whose chat it began."`
	Guest     bool    `json:"guest,omitempty" doc:"Whether others than the owner talk in it."`
	model.Choice
	Mode      permission.Mode `json:"mode" enum:"read-only,ask,auto,full"`
	Retention Retention       `json:"retention" enum:"standard,no_memory,not_searchable,turn_only"`
	Archived  bool            `json:"archived"`
	Pinned    bool            `json:"pinned"`
	Trashed   bool            `json:"trashed"`
	Busy      bool            `json:"busy" doc:"Whether it has a run that has not ended."`
	Waiting   bool            `json:"waiting" doc:"Whether that run waits for an answer."`
	Seq       int64           `json:"seq" doc:"The id of its latest event."`
	CreatedAt time.Time       `json:"created_at"`
	ActiveAt  time.Time       `json:"active_at" doc:"When it last got a message."`
	TrashedAt time.Time       `json:"trashed_at,omitzero"`
	DeleteAt  time.Time       `json:"delete_at,omitzero" doc:"When its time in the trash is up."`
	Family    string          `json:"-"`
	Lasting   bool            `json:"lasting,omitempty" doc:"Whether it is the context of a member of the room that is its parent."`
}

const selectSessions = `SELECT id, COALESCE(NULLIF(title, ''), opening), purpose, post, parent, dir, project_id, agent, channel, guest, model, thinking, mode, retention, archived, pinned, trashed_at,
	EXISTS (SELECT 1 FROM runs WHERE session_id = id AND ended_seq IS NULL),
	EXISTS (SELECT 1 FROM waits WHERE session_id = sessions.id AND outcome = ''), seq, created_at, active_at, family, last_turn FROM sessions `

func scanSession(row store.Row) (Session, error) {
	var (
		s                        Session
		created, active, trashed int64
		lineage                  Lineage
	)
	err := row.Scan(&s.ID, &s.Title, &s.Purpose, &s.Post, &s.ParentID, &s.Dir, &s.ProjectID, &s.Agent, &s.Channel, &s.Guest, &s.Model, &s.Thinking, &s.Mode, &s.Retention, &s.Archived, &s.Pinned, &trashed,
		&s.Busy, &s.Waiting, &s.Seq, &created, &active, &s.Family, &lineage.LastTurn)
	s.CreatedAt, s.ActiveAt, s.Lasting = time.UnixMicro(created), time.UnixMicro(active), lineage.Lasting()
	if s.Trashed = trashed > 0; s.Trashed {
		s.TrashedAt = time.UnixMicro(trashed)
		s.DeleteAt = s.TrashedAt.Add(TrashLife)
	}
	return s, err
}

func insertSession(tx *store.Tx, id string, event Event, created Created) {
	tx.Exec(`INSERT INTO sessions (id, seq, epoch, purpose, family, key, project_id, dir, mode, agent, created_at, active_at, channel, guest, post, parent, first_turn, last_turn)
		VALUES ($1, 0, 0, $2, $3, NULLIF($4, ''), $5, $6, $7, $8, $9, $9, $10, $11, $12, $13, $14, $15) ON CONFLICT DO NOTHING`,
		id, string(created.Purpose), created.Family, created.Key, created.Project, created.Dir, string(created.Mode), created.Agent, event.At.UnixMicro(),
		created.Channel, created.Guest, string(created.Post), created.Parent, created.FirstTurn, created.LastTurn)
}

// opening returns the start of a message, as one short line.
func opening(text string) string {
	return snip.Characters(snip.OneLine(snip.Characters(text, 200)), 60)
}

// Scope returns all that the session belongs to.
func (s Session) Scope() permission.Scope {
	return permission.Scope{Agent: s.Agent, Project: s.ProjectID, Session: s.ID, Dir: s.Dir, Guest: s.Guest}
}

// NoSession returns the error for a session that does not exist.
func NoSession(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no session %q.", id))
}

// Session returns one session.
func (j *Journal) Session(ctx context.Context, id string) (Session, error) {
	session, found, err := store.One(ctx, j.db, scanSession, selectSessions+`WHERE id = $1`, id)
	if err == nil && !found {
		err = NoSession(id)
	}
	return session, err
}

// FindSession returns the id of the session that was created with a key.
func (j *Journal) FindSession(ctx context.Context, key string) (id string, found bool, err error) {
	return store.One(ctx, j.db, store.Column[string], `SELECT id FROM sessions WHERE key = $1`, key)
}

// A Kin is a session, with its family.
type Kin struct{ Session, Family string }

// Due returns the sessions that have work to do: a run that has neither ended
// nor anybody left to wait for.
func (j *Journal) Due(ctx context.Context) ([]Kin, error) {
	return store.All(ctx, j.db, func(row store.Row) (k Kin, err error) {
		err = row.Scan(&k.Session, &k.Family)
		return k, err
	}, `SELECT DISTINCT session_id, (SELECT family FROM sessions WHERE id = session_id) FROM runs WHERE ended_seq IS NULL
		AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.session_id = runs.session_id AND outcome = '' AND expires_at > $1)`, time.Now().UnixMicro())
}
