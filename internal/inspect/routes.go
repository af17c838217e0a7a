package inspect

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/store"
)

type (
	listInput struct {
		endpoint.ByID
		endpoint.Paging
	}
	rawJSON struct {
		ContentType string `header:"Content-Type"`
		Body        []byte
	}
)

// Routes adds the inspector to the API.
func (in Inspector) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/sessions/{id}/requests", "List a session's requests to models, oldest first", func(ctx context.Context, q *listInput) (store.Page[Request], error) {
		return in.Requests(ctx, q.ID, q.Cursor, q.Limit)
	})
	endpoint.JSON(api, "GET /api/runs/{id}/requests", "List a run's requests to models, oldest first", func(ctx context.Context, q *listInput) (store.Page[Request], error) {
		id, err := journal.ParseRunID(q.ID)
		if err != nil {
			return store.Page[Request]{}, err
		}
		return in.RequestsOf(ctx, id, q.Cursor, q.Limit)
	})
	endpoint.JSON(api, "GET /api/requests/{id}", "Get a request, with the size of each part", func(ctx context.Context, q *endpoint.ByID) (Details, error) {
		return in.Details(ctx, q.ID)
	})
	endpoint.JSON(api, "GET /api/requests/{id}/text", "Get a request as text, with what changed since the one before, or 410", func(ctx context.Context, q *endpoint.ByID) (Reading, error) {
		return in.Read(ctx, q.ID)
	})
	endpoint.Raw(api, "GET /api/requests/{id}/body", "Get the exact bytes of a request, or 410", func(ctx context.Context, q *endpoint.ByID) (*rawJSON, error) {
		body, err := in.Body(ctx, q.ID)
		return &rawJSON{"application/json", body}, err
	}, endpoint.Produces("application/json", &huma.Schema{Type: "object"}))
	endpoint.JSON(api, "GET /api/runs/{id}/trace", "Get a run's requests, calls and waits, with their times", func(ctx context.Context, q *endpoint.ByID) (Trace, error) {
		id, err := journal.ParseRunID(q.ID)
		if err != nil {
			return Trace{}, err
		}
		return in.Trace(ctx, id)
	})
}
