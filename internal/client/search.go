package client

import (
	"context"

	"keel/internal/search"
	"keel/internal/store"
)

// Search returns a page of the messages that best answer a request.
func (c *Client) Search(ctx context.Context, r search.Request) (store.Page[search.Hit], error) {
	query := page(r.Cursor, r.Limit)
	for name, value := range map[string]string{
		"q": r.Text, "session_id": r.SessionID, "project_id": r.ProjectID, "agent": r.Agent, "channel": r.Channel,
		"role": string(r.Role), "after": r.After, "before": r.Before,
	} {
		query.Set(name, value)
	}
	return list[search.Hit](ctx, c, "/api/search", query)
}
