package client

import (
	"cmp"
	"context"
	"net/url"
	"strconv"

	"keel/internal/browse"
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
