package project

import (
	"context"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// NewProject asks for a directory to be registered.
type NewProject struct {
	Path string `json:"path" doc:"An absolute path."`
	ProjectChange
}

// A ProjectChange sets some of a project's settings. Nil leaves one as it is.
type ProjectChange struct { //nolint:revive // The names of the API's schemas are unique across packages.
	Name     *string         `json:"name,omitempty" maxLength:"100" doc:"Empty goes back to that of its folder."`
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
	type dirInput struct {
		Dir string `query:"dir" required:"true" doc:"An absolute path."`
	}
	endpoint.JSON(api, "GET /api/projects/around", "Get the project that a directory belongs to", func(ctx context.Context, in *dirInput) (Project, error) {
		place, err := r.Place(ctx, "", in.Dir)
		if err == nil && place.Project == "" {
			err = fault.NotFound.Mark(lang.Errorf("%s is in no project; `keel project add` registers it.", in.Dir))
		}
		if err != nil {
			return Project{}, err
		}
		return r.Get(ctx, place.Project)
	})
	type changeInput struct {
		endpoint.ByID
		Body ProjectChange
	}
	endpoint.JSON(api, "PATCH /api/projects/{id}", "Rename a project, or change its model", func(ctx context.Context, in *changeInput) (Project, error) {
		return r.Change(ctx, in.ID, in.Body)
	})
	endpoint.Action(api, "DELETE /api/projects/{id}", "Forget a project, and keep its files and sessions", func(ctx context.Context, in *endpoint.ByID) error {
		return r.Removing(ctx, in.ID, func() error { return r.Remove(in.ID) })
	})
}
