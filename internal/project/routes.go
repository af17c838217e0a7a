package project

import (
	"context"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/model"
	"keel/internal/store"
)

// NewProject asks for a directory to be registered.
type NewProject struct {
	Path string `json:"path" doc:"An absolute path."`
	// Nil leaves the choice of a directory that is registered already.
	Model    *string         `json:"model,omitempty" maxLength:"200" doc:"provider/model; empty goes back to the default."`
	Thinking *model.Thinking `json:"thinking,omitempty" enum:",off,low,medium,high" doc:"Empty goes back to the default."`
}

// Routes adds the projects to the API.
func (r *Registry) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/projects", "Register a directory", func(ctx context.Context, in *struct{ Body NewProject }) (Project, error) {
		return r.Add(ctx, in.Body)
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "GET /api/projects", "List the projects", func(ctx context.Context, in *endpoint.Paging) (store.Page[Project], error) {
		return r.List(ctx, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "GET /api/projects/{id}", "Get a project", func(ctx context.Context, in *endpoint.ByID) (Project, error) {
		return r.Get(ctx, in.ID)
	})
	endpoint.Action(api, "DELETE /api/projects/{id}", "Forget a project, and keep its files and sessions", func(_ context.Context, in *endpoint.ByID) error {
		return r.Remove(in.ID)
	})
}
