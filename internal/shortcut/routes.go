package shortcut

import (
	"context"

	"keel/internal/endpoint"
	"keel/internal/store"
)

type (
	listInput struct {
		endpoint.ByID
		endpoint.Paging
	}
	removeInput struct {
		endpoint.ByID
		Name string `path:"name"`
	}
	putInput struct {
		endpoint.ByID
		Name string `path:"name"`
		Body Wording
	}
)

// Routes adds the shortcuts to the API.
func (b Board) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/projects/{id}/shortcuts", "List a project's slash shortcuts", func(ctx context.Context, in *listInput) (store.Page[Shortcut], error) {
		if err := b.Projects.Check(ctx, in.ID); err != nil {
			return store.Page[Shortcut]{}, err
		}
		return b.List(ctx, in.ID, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "PUT /api/projects/{id}/shortcuts/{name}", "Make a slash shortcut, or change it", func(ctx context.Context, in *putInput) (Shortcut, error) {
		return b.Put(ctx, in.ID, in.Name, in.Body)
	})
	endpoint.Action(api, "DELETE /api/projects/{id}/shortcuts/{name}", "Delete a slash shortcut", func(_ context.Context, in *removeInput) error {
		return b.Remove(in.ID, in.Name)
	})
}
