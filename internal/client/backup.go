package client

import (
	"context"
	"errors"
	"io"
	"strconv"

	"keel/internal/lang"
	"keel/internal/purge"
)

// Backup writes an archive of the data directory.
func (c *Client) Backup(ctx context.Context, to io.Writer, withSecrets bool) error {
	err := c.download(ctx, "/api/backup?secrets="+strconv.FormatBool(withSecrets), to)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return lang.Errorf("Keel broke the backup off; its log says why.")
	}
	return err
}

// Collect removes the files that nothing refers to.
func (c *Client) Collect(ctx context.Context) (purge.Collection, error) {
	c.begun.Store(true) // It is no sign of trouble that this takes long.
	return call[purge.Collection](ctx, c, post("/api/collections", nil))
}
