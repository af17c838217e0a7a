package api

import (
	"cmp"
	"context"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/undo"
)

// NewUndo asks for a run's changes to be put back.
type NewUndo struct {
	Partly bool     `json:"partly,omitempty" doc:"Leave the files that have changed since, and undo the rest. Otherwise those are a conflict."`
	Paths  []string `json:"paths,omitempty" nullable:"false" maxItems:"1000" doc:"Put back only these files, or what is in these directories. To name one settles a doubt about whose change it was."`
}

// Undoable names the run that is next to be undone.
type Undoable struct {
	RunID string `json:"run_id"`
	Turn  int    `json:"turn"`
}

type (
	undoInput struct {
		endpoint.ByID
		Body *NewUndo
	}
	undoableInput struct {
		SessionID string `query:"session_id"`
		Dir       string `query:"dir" doc:"With no session, look in all that work in this resolved directory."`
		Path      string `query:"path" doc:"Find the latest run whose change to this file or directory has not been put back."`
	}
)

func (s Sessions) undoRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/undoable", "Find the latest run that wrote files and was not undone", s.undoable)
	endpoint.JSON(api, "POST /api/runs/{id}/undo", "Put back the files that a run changed", s.undo)
	s.changeRoutes(api)
}

func (s Sessions) undoable(ctx context.Context, in *undoableInput) (Undoable, error) {
	var paths []string
	if in.Path != "" {
		paths = []string{in.Path}
	}
	id, err := s.Engine.LastToUndo(ctx, in.SessionID, in.Dir, paths...)
	return Undoable{id.String(), id.Number}, err
}

func (s Sessions) undo(ctx context.Context, in *undoInput) (journal.Undone, error) {
	id, err := journal.ParseRunID(in.ID)
	if err != nil {
		return journal.Undone{}, err
	}
	return s.Engine.Undo(ctx, id, undo.Wish(*cmp.Or(in.Body, &NewUndo{})))
}
