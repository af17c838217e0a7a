// Package room lets several agents talk in one conversation. A room is a session
// that asks no model: each message is one call, which gives a task to the lasting
// child of each agent addressed. So its queue lets only one write at a time, and
// since only an input starts a run, no answer can set anybody off.
package room

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keel/internal/agent"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/project"
	"keel/internal/store"
)

// mostMembers can all answer side by side.
const mostMembers = 8

// A Room is its session, with those who answer in it.
type Room struct {
	journal.Session
	Members []RoomMember `json:"members" nullable:"false"`
}

// A RoomMember is an agent in a room.
type RoomMember struct { //nolint:revive // The names of the API's schemas are unique across packages.
	Agent   string `json:"agent"`
	Name    string `json:"name" doc:"Its display name, or else its id."`
	Primary bool   `json:"primary,omitempty" doc:"It answers what is addressed to nobody."`
	Problem string `json:"problem,omitempty" doc:"Why it cannot answer."`
}

// A NewRoom asks for a room.
type NewRoom struct {
	Title     string   `json:"title,omitempty" maxLength:"200" doc:"With none, it goes by its first message."`
	Members   []string `json:"members" nullable:"false" doc:"The ids of its agents."`
	Primary   string   `json:"primary,omitempty" doc:"The default is the first."`
	ProjectID string   `json:"project_id,omitempty"`
	Dir       string   `json:"dir,omitempty" doc:"An absolute path to work in, in place of a project."`
}

// A Reseating changes who is in a room.
type Reseating struct {
	Add     []string `json:"add,omitempty" nullable:"false"`
	Remove  []string `json:"remove,omitempty" nullable:"false"`
	Primary string   `json:"primary,omitempty" doc:"Without it, a primary that is removed is followed by the first who is left."`
}

// A House holds the rooms.
type House struct {
	DB       *store.DB
	Engine   *engine.Engine
	Agents   *agent.Roster
	Projects *project.Registry
}

// A seating is who is in a room.
type seating struct {
	members []string
	primary string
}

// selectSeating leaves a room whose making was cut short with the session's own agent.
const selectSeating = `SELECT COALESCE(members, agent), COALESCE(primary_agent, agent) FROM sessions LEFT JOIN rooms ON session_id = id WHERE id = $1 AND post = 'room'`

func scanSeating(row store.Row) (s seating, err error) {
	var members string
	err = row.Scan(&members, &s.primary)
	s.members = strings.Fields(members)
	return s, err
}

func (h House) seatingOf(ctx context.Context, id string) (seating, error) {
	s, found, err := store.One(ctx, h.DB, scanSeating, selectSeating, id)
	if err == nil && !found {
		err = noRoom(id)
	}
	return s, err
}

func noRoom(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no room %.80q; `keel room list` shows them.", id))
}

func (s seating) save(tx *store.Tx, id string) {
	tx.Exec(`INSERT INTO rooms (session_id, members, primary_agent) VALUES ($1, $2, $3) ON CONFLICT (session_id) DO UPDATE SET members = $2, primary_agent = $3`,
		id, strings.Join(s.members, " "), s.primary)
}

// after returns the seating that a change leaves.
func (s seating) after(change Reseating) (next seating, err error) {
	for _, id := range slices.Concat(s.members, change.Add) {
		if !slices.Contains(next.members, id) && !slices.Contains(change.Remove, id) {
			next.members = append(next.members, id)
		}
	}
	next.primary = cmp.Or(change.Primary, s.primary)
	switch stranger := slices.IndexFunc(change.Remove, func(id string) bool { return !slices.Contains(s.members, id) }); {
	case stranger >= 0:
		err = notIn(change.Remove[stranger])
	case len(next.members) == 0 || len(next.members) > mostMembers:
		err = fault.Invalid.Mark(lang.Errorf("A room has from 1 to %d members.", mostMembers))
	case slices.Contains(next.members, next.primary):
	case change.Primary != "":
		err = notIn(change.Primary)
	default:
		next.primary = next.members[0]
	}
	return next, err
}

func notIn(agent string) error {
	return fault.Invalid.Mark(lang.Errorf("%.80s is not in this room.", agent))
}

func (h House) checkAgents(ids []string) (err error) {
	for i := 0; i < len(ids) && err == nil; i++ {
		err = h.Agents.Check(ids[i])
	}
	return fault.Invalid.Mark(err)
}

// Create makes a room.
func (h House) Create(ctx context.Context, wanted NewRoom) (Room, error) {
	s, err := seating{}.after(Reseating{Add: wanted.Members, Primary: wanted.Primary})
	if err = cmp.Or(err, h.checkAgents(wanted.Members)); err != nil {
		return Room{}, err
	}
	var spec engine.Spec
	if spec.Created, err = h.Projects.Place(ctx, wanted.ProjectID, wanted.Dir); err != nil {
		return Room{}, err
	}
	if spec.Created.Post = journal.Room; wanted.Title != "" {
		spec.Settings.Title = &wanted.Title
	}
	id, err := h.Engine.Create(ctx, spec)
	if err == nil {
		err = h.DB.Write(func(tx *store.Tx) error {
			s.save(tx, id)
			return nil
		})
	}
	if err != nil {
		return Room{}, err
	}
	return h.Get(ctx, id)
}

// Reseat changes who is in a room. One that leaves keeps its context, in case it comes back.
func (h House) Reseat(ctx context.Context, id string, change Reseating) (Room, error) {
	if err := h.checkAgents(change.Add); err != nil {
		return Room{}, err
	}
	err := h.DB.Write(func(tx *store.Tx) error {
		var members, primary string
		if !tx.Find([]any{&members, &primary}, selectSeating, id) {
			return noRoom(id)
		}
		next, err := seating{strings.Fields(members), primary}.after(change)
		if err == nil {
			next.save(tx, id)
		}
		return err
	})
	if err != nil {
		return Room{}, err
	}
	return h.Get(ctx, id)
}

// Get returns one room.
func (h House) Get(ctx context.Context, id string) (r Room, err error) {
	if r.Members, err = h.membersOf(ctx, id); err == nil {
		r.Session, err = h.Engine.Journal.Session(ctx, id)
	}
	return r, err
}

func (h House) membersOf(ctx context.Context, id string) (members []RoomMember, err error) {
	s, err := h.seatingOf(ctx, id)
	for _, agent := range s.members {
		member := h.member(agent)
		member.Primary = agent == s.primary
		members = append(members, member)
	}
	return members, err
}

func (h House) member(agent string) RoomMember {
	profile, err := h.Agents.Get(agent)
	member := RoomMember{Agent: agent, Name: cmp.Or(strings.TrimSpace(profile.Name), agent)}
	if err != nil {
		member.Problem = lang.T("The agent %s has been removed. Bring it back, or take it out of this room.", agent)
	}
	return member
}

// List returns the rooms that are not in the trash, most recently active first.
func (h House) List(ctx context.Context, cursor string, limit int) (store.Page[Room], error) {
	before, beforeID, err := store.Before(cursor)
	if err != nil {
		return store.Page[Room]{}, err
	}
	ids, err := store.All(ctx, h.DB, store.Column[string], `SELECT id FROM rooms JOIN sessions ON id = session_id
		WHERE trashed_at = 0 AND (active_at, id) < ($1, $2) ORDER BY active_at DESC, id DESC LIMIT $3`, before, beforeID, limit+1)
	rooms := make([]Room, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		rooms[i], err = h.Get(ctx, ids[i])
	}
	return store.Paged(rooms, limit, func(r Room) string { return store.Cursor(r.ActiveAt, r.ID) }), err
}

// Farewell forgets who was in a room that is being deleted. The engine deletes their contexts.
func Farewell(tx *store.Tx, session string) {
	tx.Exec(`DELETE FROM rooms WHERE session_id = $1`, session)
}
