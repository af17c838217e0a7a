package client

import (
	"context"

	"keel/internal/reflection"
)

// Reflect reflects on a session, or with none on all that are unread.
func (c *Client) Reflect(ctx context.Context, session string, wish reflection.Wish) (reflection.Reflection, error) {
	c.begun.Store(true) // It is no sign of trouble that a model takes long.
	r := post("/api/reflection", wish)
	if session != "" {
		r.path, r.body = sessionPath(session)+"/reflect", nil
	}
	return call[reflection.Reflection](ctx, c, r)
}
