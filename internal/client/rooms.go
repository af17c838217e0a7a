package client

import (
	"context"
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
	return list[room.Room](ctx, c, "/api/rooms", page(cursor, limit))
}

// Room returns a room.
func (c *Client) Room(ctx context.Context, id string) (room.Room, error) {
	return call[room.Room](ctx, c, get("/api/rooms/"+url.PathEscape(id)))
}

// Reseat changes who is in a room.
func (c *Client) Reseat(ctx context.Context, id string, change room.Reseating) (room.Room, error) {
	return call[room.Room](ctx, c, patch("/api/rooms/"+url.PathEscape(id), change))
}
