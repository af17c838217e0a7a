package client

import (
	"context"
	"net/url"

	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/store"
)

func sessionPage(session, cursor string, limit int) url.Values {
	query := page(cursor, limit)
	query.Set("session_id", session)
	return query
}

// Approvals lists what waits for an answer in a session, or with none, in all.
func (c *Client) Approvals(ctx context.Context, session, cursor string, limit int) (store.Page[journal.Approval], error) {
	return list[journal.Approval](ctx, c, "/api/approvals", sessionPage(session, cursor, limit))
}

// Respond answers the approval or question with an id or a code.
func (c *Client) Respond(ctx context.Context, idOrCode string, response engine.Response) (journal.Approval, error) {
	response.Source = c.Source
	return call[journal.Approval](ctx, c, post("/api/approvals/"+url.PathEscape(idOrCode), response))
}

// Rules lists the rules that bind a session, or with none, all of them.
func (c *Client) Rules(ctx context.Context, session, cursor string, limit int) (store.Page[permission.Rule], error) {
	return list[permission.Rule](ctx, c, "/api/rules", sessionPage(session, cursor, limit))
}

// AddRule stores a rule.
func (c *Client) AddRule(ctx context.Context, rule permission.Rule) (permission.Rule, error) {
	return call[permission.Rule](ctx, c, post("/api/rules", rule))
}

// Revoke removes a stored rule.
func (c *Client) Revoke(ctx context.Context, id string) error {
	return c.act(ctx, remove("/api/rules/"+url.PathEscape(id)))
}
