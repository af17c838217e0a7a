package client

import (
	"context"
	"io"
	"net/url"

	"keel/internal/importer"
)

// ImportChatGPT imports an export of ChatGPT's.
func (c *Client) ImportChatGPT(ctx context.Context, export *io.SectionReader, to importer.Filing) (importer.ArchiveReport, error) {
	c.begun.Store(true) // It is no sign of trouble that this takes long.
	query := url.Values{"agent": {to.Agent}, "project_id": {to.ProjectID}, "retention": {string(to.Retention)}}
	return call[importer.ArchiveReport](ctx, c, post("/api/sessions/import/chatgpt?"+query.Encode(), export))
}
