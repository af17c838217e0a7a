package room

import (
	"context"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/store"
)

// Routes adds the rooms to the API. All else is done to one as to any session.
func (h House) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/rooms", "Make a room", func(ctx context.Context, in *struct{ Body NewRoom }) (Room, error) {
		return h.Create(ctx, in.Body)
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "GET /api/rooms", "List the rooms, most recently active first", func(ctx context.Context, in *endpoint.Paging) (store.Page[Room], error) {
		return h.List(ctx, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "GET /api/rooms/{id}", "Get a room with its members", func(ctx context.Context, in *endpoint.ByID) (Room, error) {
		return h.Get(ctx, in.ID)
	})
	type reseatInput struct {
		endpoint.ByID
		Body Reseating
	}
	endpoint.JSON(api, "PATCH /api/rooms/{id}", "Add or remove members, or change the primary", func(ctx context.Context, in *reseatInput) (Room, error) {
		return h.Reseat(ctx, in.ID, in.Body)
	})
}
