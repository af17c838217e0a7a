package client

import (
	"context"
	"io"
	"net/url"
	"strings"

	"keel/internal/inspect"
	"keel/internal/store"
	"keel/internal/usage"
)

// Requests lists a session's requests to models, oldest first.
func (c *Client) Requests(ctx context.Context, session, cursor string, limit int) (store.Page[inspect.Request], error) {
	return list[inspect.Request](ctx, c, sessionPath(session)+"/requests", page(cursor, limit))
}

// Request returns a request in its parts.
func (c *Client) Request(ctx context.Context, id string) (inspect.Details, error) {
	return call[inspect.Details](ctx, c, get("/api/requests/"+url.PathEscape(id)))
}

// CopyRequest writes the exact bytes of a request.
func (c *Client) CopyRequest(ctx context.Context, id string, to io.Writer) error {
	return c.download(ctx, "/api/requests/"+url.PathEscape(id)+"/body", to)
}

// Trace returns where a run's time went.
func (c *Client) Trace(ctx context.Context, run string) (inspect.Trace, error) {
	return call[inspect.Trace](ctx, c, get("/api/runs/"+url.PathEscape(run)+"/trace"))
}

// Usage reports tokens and cost.
func (c *Client) Usage(ctx context.Context, q usage.Query) (store.Page[usage.Row], error) {
	query := page(q.Cursor, q.Limit)
	query.Set("by", strings.Join(q.By, ","))
	query.Set("from", q.From)
	query.Set("to", q.To)
	return list[usage.Row](ctx, c, "/api/usage", query)
}
