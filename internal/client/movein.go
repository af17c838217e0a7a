package client

import (
	"context"

	"keel/internal/movein"
)

// MoveIn imports another program's data directory.
func (c *Client) MoveIn(ctx context.Context, wanted movein.MoveRequest) (movein.MoveReport, error) {
	c.begun.Store(true) // It is no sign of trouble that this takes long.
	return call[movein.MoveReport](ctx, c, post("/api/move-in", wanted))
}
