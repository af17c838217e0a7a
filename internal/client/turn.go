package client

import (
	"context"

	"keel/internal/api"
	"keel/internal/transcript"
)

// Await follows the run that took a message until it ends, and tells each of its
// updates. If ctx ends first, the run is stopped and followed to its end.
func (c *Client) Await(ctx context.Context, session string, sent api.Accepted, tell func(transcript.Update)) error {
	following, giveUp := context.WithCancelCause(context.WithoutCancel(ctx))
	defer giveUp(nil)
	defer context.AfterFunc(ctx, func() {
		if _, err := c.Stop(following, sent.RunID); err != nil {
			giveUp(err)
		}
	})()
	for update, err := range c.Follow(following, session, sent.Seq-1) {
		if err != nil {
			return err
		}
		if update.RunID != sent.RunID {
			continue
		}
		if tell(update); update.Status != "" && !update.Status.Active() {
			return nil
		}
	}
	return context.Cause(following)
}
