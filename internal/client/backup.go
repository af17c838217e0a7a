package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"keel/internal/lang"
	"keel/internal/purge"
)

// Backup writes an archive of the data directory.
func (c *Client) Backup(ctx context.Context, to io.Writer, withSecrets bool) error {
	response, err := c.do(ctx, request{method: http.MethodGet, path: "/api/backup?secrets=" + strconv.FormatBool(withSecrets)})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err = io.Copy(to, response.Body); errors.Is(err, io.ErrUnexpectedEOF) {
		return lang.Errorf("Keel broke the backup off; its log says why.")
	}
	return err
}

// Collect removes the files that nothing refers to.
func (c *Client) Collect(ctx context.Context) (purge.Collection, error) {
	c.begun.Store(true) // It is no sign of trouble that this takes long.
	return call[purge.Collection](ctx, c, request{method: http.MethodPost, path: "/api/collections"})
}
