package memory

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/store"
)

type (
	listInput struct {
		Selection
		endpoint.Paging
	}
	amendInput struct {
		endpoint.ByID
		Body Amendment
	}
	givenInput struct {
		endpoint.ByID
		endpoint.Paging
	}
	deleteInput struct {
		endpoint.ByID
		Source bool `query:"source" doc:"Also delete the turn that it came from."`
	}
)

// Routes adds memories to the API.
func (s *Shelf) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/memories", "List or search the memories", func(ctx context.Context, in *listInput) (store.Page[Memory], error) {
		return s.List(ctx, in.Selection, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "POST /api/memories", "Save a memory, or get the same one", func(ctx context.Context, in *struct{ Body Content }) (Memory, error) {
		return s.Save(ctx, Draft{Content: in.Body, Source: Provenance{Author: ByUser}})
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "GET /api/memories/census", "Count the memories in each state", func(ctx context.Context, _ *struct{}) (Census, error) {
		return s.Count(ctx)
	})
	endpoint.Action(api, "POST /api/memories/review", "Keep and drop candidates", func(ctx context.Context, in *struct{ Body Review }) error {
		return s.Settle(ctx, in.Body)
	})
	endpoint.Raw(api, "GET /api/memories/export", "Get the memories as Markdown", func(ctx context.Context, _ *struct{}) (*endpoint.Document, error) {
		text, err := s.Export(ctx)
		return endpoint.Markdown("memories", text), err
	}, endpoint.Produces("text/markdown", &huma.Schema{Type: "string"}))
	endpoint.JSON(api, "POST /api/memories/import", "Make memories from a Markdown file", func(ctx context.Context, in *struct{ RawBody []byte }) (Intake, error) {
		return s.Import(ctx, in.RawBody)
	})
	endpoint.JSON(api, "GET /api/memories/{id}", "Get a memory", func(ctx context.Context, in *endpoint.ByID) (Memory, error) {
		return s.Get(ctx, in.ID)
	})
	endpoint.JSON(api, "PATCH /api/memories/{id}", "Edit, pin or keep a memory", func(ctx context.Context, in *amendInput) (Memory, error) {
		return s.Amend(ctx, in.ID, in.Body)
	})
	endpoint.Action(api, "DELETE /api/memories/{id}", "Delete a memory from every file", func(ctx context.Context, in *deleteInput) error {
		if in.Source {
			return s.DeleteWithSource(ctx, in.ID)
		}
		return s.Delete(ctx, in.ID)
	})
	endpoint.JSON(api, "GET /api/runs/{id}/memories", "List the memories that a turn was given", s.listGiven)
}

func (s *Shelf) listGiven(ctx context.Context, in *givenInput) (store.Page[Given], error) {
	run, badRun := journal.ParseRunID(in.ID)
	skip, badCursor := journal.SeqOf(in.Cursor)
	if err := cmp.Or(badRun, badCursor); err != nil {
		return store.Page[Given]{}, err
	}
	all, err := s.GivenTo(ctx, run)
	return store.Paged(all[min(skip, int64(len(all))):], in.Limit, func(Given) string { return fmt.Sprint(skip + int64(in.Limit)) }), err
}
