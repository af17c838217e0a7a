package client

import (
	"cmp"
	"context"
	"net/url"
	"strconv"

	"keel/internal/api"
	"keel/internal/attachment"
	"keel/internal/browse"
	"keel/internal/journal"
)

// FindFiles returns the conversation's paths that hold a query's letters in order, best first. A folder's ends in a slash.
func (c Conversation) FindFiles(ctx context.Context, letters string, limit int) (paths []string, err error) {
	query := url.Values{"q": {letters}, "limit": {strconv.Itoa(limit)}, "dir": {c.New.Dir}, "agent": {c.New.Agent}, "project_id": {c.New.ProjectID}}
	found, err := call[browse.FileMatches](ctx, c.Client, get(sessionPath(cmp.Or(c.ID, "new"))+"/files/search?"+query.Encode()))
	for _, match := range found.Items {
		if match.Dir {
			match.Path += "/"
		}
		paths = append(paths, match.Path)
	}
	return paths, err
}

// UploadFile stores any file, to send with a message.
func (c *Client) UploadFile(ctx context.Context, name string, data []byte) (attachment.Upload, error) {
	return call[attachment.Upload](ctx, c, post("/api/uploads?name="+url.QueryEscape(name), data))
}

// Diff returns a change as a unified diff with no secret, which is empty for a file that is not text.
func (c *Client) Diff(ctx context.Context, change journal.Change) (string, error) {
	compared, err := call[api.Comparison](ctx, c, get("/api/diff?"+url.Values{"path": {change.Path}, "before": {change.Before}, "after": {change.After}}.Encode()))
	return compared.Diff, err
}
