package client

import (
	"context"
	"net/http"
	"net/url"

	"keel/internal/reflection"
)

// Reflect reflects on a session, or with none on all that are unread.
func (c *Client) Reflect(ctx context.Context, session string, wish reflection.Wish) (reflection.Reflection, error) {
	c.begun.Store(true) // It is no sign of trouble that a model takes long.
	r := request{method: http.MethodPost, path: "/api/reflection", body: wish}
	if session != "" {
		r.path, r.body = "/api/sessions/"+url.PathEscape(session)+"/reflect", nil
	}
	return call[reflection.Reflection](ctx, c, r)
}
