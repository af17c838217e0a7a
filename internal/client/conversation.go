package client

import (
	"context"
	"errors"

	"keel/internal/api"
	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/transcript"
)

// A Conversation is a session that need not exist until something is said in
// it. Its methods return the conversation to go on in, even when they fail.
type Conversation struct {
	*Client
	// ID is empty until the session is made from New.
	ID  string
	New api.NewSession
}

// Say sends a message. It is not cut short when ctx ends, since nobody could
// stop a run whose id never came back.
func (c Conversation) Say(ctx context.Context, message api.NewMessage) (next Conversation, sent api.Accepted, err error) {
	if ctx.Err() != nil {
		return c, sent, context.Cause(ctx)
	}
	ctx = context.WithoutCancel(ctx)
	next, err = c.within(ctx, func(id string) (err error) {
		sent, err = c.Send(ctx, id, message)
		return err
	})
	return next, sent, err
}

// Do runs a slash command.
func (c Conversation) Do(ctx context.Context, line string) (next Conversation, outcome command.Outcome, err error) {
	next, err = c.within(ctx, func(id string) (err error) {
		outcome, err = c.Command(ctx, id, line)
		return err
	})
	if outcome.Session != "" {
		next.ID = outcome.Session
	}
	return next, outcome, err
}

// within does something in the session. One that was made for a refused request is not kept.
func (c Conversation) within(ctx context.Context, do func(id string) error) (Conversation, error) {
	if c.ID != "" {
		return c, do(c.ID)
	}
	created, err := c.CreateSession(ctx, c.New)
	if err != nil {
		return c, err
	}
	err = do(created.ID)
	if kind := fault.KindOf(err); kind == fault.Invalid || kind == fault.TooLarge {
		return c, errors.Join(err, c.DeleteSession(ctx, created.ID))
	}
	c.ID = created.ID
	return c, err
}

// Await tells each update of the run that took a message, until that run ends.
// If ctx ends first, the run is stopped and followed to its end.
func (c Conversation) Await(ctx context.Context, sent api.Accepted, tell func(transcript.Update)) error {
	following, giveUp := context.WithCancelCause(context.WithoutCancel(ctx))
	defer giveUp(nil)
	defer context.AfterFunc(ctx, func() {
		if _, err := c.Stop(following, sent.RunID); err != nil {
			giveUp(err)
		}
	})()
	for update, err := range c.Follow(following, c.ID, max(sent.Seq-1, 0), sent.RunID) {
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
