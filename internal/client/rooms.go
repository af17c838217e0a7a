package client

import (
	"context"
	"net/http"
	"net/url"

	"keel/internal/room"
	"keel/internal/store"
)

// CreateRoom makes a room.
func (c *Client) CreateRoom(ctx context.Context, wanted room.NewRoom) (room.Room, error) {
	return call[room.Room](ctx, c, post("/api/rooms", wanted).onlyOnce())
}

// Rooms lists the rooms.
func (c *Client) Rooms(ctx context.Context, cursor string, limit int) (store.Page[room.Room], error) {
	return call[store.Page[room.Room]](ctx, c, get("/api/rooms?"+page(cursor, limit).Encode()))
}

// Room returns a room.
func (c *Client) Room(ctx context.Context, id string) (room.Room, error) {
	return call[room.Room](ctx, c, get("/api/rooms/"+url.PathEscape(id)))
}

// Reseat changes who is in a room.
func (c *Client) Reseat(ctx context.Context, id string, change room.Reseating) (room.Room, error) {
	r := post("/api/rooms/"+url.PathEscape(id), change)
	r.method = http.MethodPatch
	return call[room.Room](ctx, c, r)
}
