package api

import (
	"cmp"
	"context"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/store"
)

// A sessionPage is the query of a list that can be narrowed to one session.
type sessionPage struct {
	endpoint.Paging
	SessionID string `query:"session_id"`
}

type responseInput struct {
	ID   string `path:"id" doc:"Its id, or its code."`
	Body engine.Response
}

func (s Sessions) approvalRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/approvals", "List the approvals and questions that wait, oldest first", s.approvals)
	endpoint.JSON(api, "GET /api/approvals/{id}", "Get an approval or a question by its id or code, decided or not", s.approval)
	endpoint.JSON(api, "POST /api/approvals/{id}", "Decide an approval, or answer a question", s.respond)
}

func (s Sessions) approvals(ctx context.Context, in *sessionPage) (store.Page[journal.Approval], error) {
	return s.Engine.Journal.Approvals(ctx, in.SessionID, in.Cursor, in.Limit)
}

func (s Sessions) approval(ctx context.Context, in *endpoint.ByID) (journal.Approval, error) {
	return s.Engine.Journal.Approval(ctx, in.ID)
}

func (s Sessions) respond(ctx context.Context, in *responseInput) (journal.Approval, error) {
	in.Body.Source = cmp.Or(in.Body.Source, "api")
	return s.Engine.Respond(ctx, in.ID, in.Body)
}
