// Package api is the HTTP way in to sessions and runs. It has no rules of its
// own: it turns requests into calls on the engine, and the journal into replies.
package api

import (
	"cmp"
	"context"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/workspace"
)

// Sessions serves sessions, and what is in them.
type Sessions struct {
	Engine *engine.Engine
	// Place decides where a session works, from a project's id or a directory.
	Place func(ctx context.Context, project, dir string) (journal.Created, error)
}

// NewSession asks for a session.
type NewSession struct {
	Key       string `json:"key,omitempty" maxLength:"200" doc:"Makes a retry safe: the same key gives the same session."`
	Agent     string `json:"agent,omitempty" maxLength:"64" doc:"It keeps this for good. The default is keel."`
	ProjectID string `json:"project_id,omitempty"`
	Dir       string `json:"dir,omitempty" doc:"An absolute path to work in, for a session with no project."`
	journal.Changed
}

// NewFork asks for a copy of a session.
type NewFork struct {
	Turn *int `json:"turn,omitempty" minimum:"0" doc:"The number of the last turn to copy; absent for all that have ended, and 0 for none."`
}

type (
	listInput struct {
		endpoint.Paging
		Archived  bool   `query:"archived" doc:"List the archived ones instead."`
		Trashed   bool   `query:"trashed" doc:"List the trash instead."`
		Pinned    string `query:"pinned" enum:"true,false" doc:"List only the pinned ones, or only the others."`
		Words     string `query:"q" maxLength:"200" doc:"Words that the title or the opening line holds, in any case."`
		Agent     string `query:"agent"`
		ProjectID string `query:"project_id"`
		Dir       string `query:"dir"`
		Plain     bool   `query:"plain" doc:"Leave out the leaders and workers that their project shows."`
	}
	changeInput struct {
		endpoint.ByID
		Body journal.Changed
	}
	forkInput struct {
		endpoint.ByID
		Body *NewFork
	}
)

// Routes adds sessions, runs and files to the API.
func (s Sessions) Routes(api *endpoint.API) {
	created := endpoint.Status(http.StatusCreated)
	endpoint.JSON(api, "POST /api/sessions", "Create a session", s.create, created)
	endpoint.JSON(api, "GET /api/sessions", "List conversations, newest first", s.list)
	endpoint.JSON(api, "GET /api/sessions/{id}", "Get a session", s.get)
	endpoint.JSON(api, "PATCH /api/sessions/{id}", "Rename, pin, archive or trash a session, or change its model, mode or retention", s.change)
	endpoint.Action(api, "DELETE /api/sessions/{id}", "Stop a session's work and delete it", s.delete)
	endpoint.JSON(api, "POST /api/sessions/{id}/fork", "Copy a session up to a turn", s.fork, created)
	s.defaultsRoute(api)
	s.readingRoutes(api)
	s.tidyRoutes(api)
	s.runRoutes(api)
	s.approvalRoutes(api)
	s.undoRoutes(api)
	s.eventRoutes(api)
	s.fileRoutes(api)
}

func (s Sessions) create(ctx context.Context, in *struct{ Body *NewSession }) (journal.Session, error) {
	wanted := cmp.Or(in.Body, &NewSession{})
	place, err := s.Place(ctx, wanted.ProjectID, wanted.Dir)
	if err != nil {
		return journal.Session{}, err
	}
	place.Key, place.Agent = wanted.Key, wanted.Agent
	id, err := s.Engine.Create(ctx, engine.Spec{Created: place, Settings: wanted.Changed})
	return s.after(ctx, id, err)
}

func (s Sessions) list(ctx context.Context, in *listInput) (store.Page[journal.Session], error) {
	if in.Dir != "" {
		resolved, _ := workspace.Probe(in.Dir, workspace.Glance) // One that is gone is matched as written.
		in.Dir = cmp.Or(resolved, in.Dir)
	}
	filter := journal.Filter{
		Archived: in.Archived, Trashed: in.Trashed, Words: in.Words, Agent: in.Agent, ProjectID: in.ProjectID, Dir: in.Dir,
		Plain: in.Plain, Cursor: in.Cursor, Limit: in.Limit,
	}
	if in.Pinned != "" {
		filter.Pinned = new(in.Pinned == "true")
	}
	return s.Engine.Journal.Conversations(ctx, filter)
}

func (s Sessions) get(ctx context.Context, in *endpoint.ByID) (journal.Session, error) {
	return s.Engine.Journal.Session(ctx, in.ID)
}

func (s Sessions) change(ctx context.Context, in *changeInput) (journal.Session, error) {
	err := s.Engine.Change(ctx, in.ID, in.Body)
	if err == nil && in.Body.Retention != nil { // Memories may have gone.
		err = s.Engine.Purge(ctx)
	}
	return s.after(ctx, in.ID, err)
}

func (s Sessions) delete(ctx context.Context, in *endpoint.ByID) error {
	return cmp.Or(s.Engine.Delete(ctx, in.ID), s.Engine.Purge(ctx))
}

func (s Sessions) fork(ctx context.Context, in *forkInput) (journal.Session, error) {
	id, err := s.Engine.Fork(ctx, in.ID, *cmp.Or(cmp.Or(in.Body, &NewFork{}).Turn, new(engine.AllTurns)))
	return s.after(ctx, id, err)
}

// after returns a session as a change has left it, unless that failed.
func (s Sessions) after(ctx context.Context, id string, err error) (journal.Session, error) {
	if err != nil {
		return journal.Session{}, err
	}
	return s.Engine.Journal.Session(ctx, id)
}
