package client

import (
	"context"
	"net/url"
	"strings"

	"keel/internal/api"
	"keel/internal/command"
	"keel/internal/journal"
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

// CommandIn returns the name of the slash command that a line is, or "" if it
// is a message. A leading space makes any line a message.
func CommandIn(line string) string {
	if name, _, ok := command.Parse(line); ok && strings.HasPrefix(line, strings.TrimSpace(line)) {
		return name
	}
	return ""
}

// Entered is what came of a line: a command's text, a run to follow, or neither.
type Entered struct {
	Text string
	Sent api.Accepted
}

// Enter takes a line as it was typed. It runs a command, and sends anything
// else as a message in the given mode.
func (c Conversation) Enter(ctx context.Context, line, mode string) (Conversation, Entered, error) {
	if CommandIn(line) == "" {
		next, sent, err := c.Say(ctx, api.NewMessage{Text: line, Mode: mode})
		return next, Entered{Sent: sent}, err
	}
	next, outcome, err := c.run(ctx, line)
	return next, Entered{outcome.Text, api.Accepted{RunID: outcome.RunID, Seq: outcome.Seq}}, err
}

// Say sends a message. It is not cut short when ctx ends, since nobody could
// stop a run whose id never came back.
func (c Conversation) Say(ctx context.Context, message api.NewMessage) (next Conversation, sent api.Accepted, err error) {
	if ctx.Err() != nil {
		return c, sent, context.Cause(ctx)
	}
	ctx = context.WithoutCancel(ctx)
	next, err = c.within(ctx, func(id string) (used bool, err error) {
		sent, err = c.Send(ctx, id, message)
		return err == nil, err
	})
	return next, sent, err
}

// run runs a slash command. The empty session that one such as /new moves to is
// put off, like any other, until something is said in it.
func (c Conversation) run(ctx context.Context, line string) (next Conversation, outcome command.Outcome, err error) {
	next, err = c.within(ctx, func(id string) (used bool, err error) {
		outcome, err = c.Command(ctx, id, line)
		return outcome.RunID != "", err
	})
	if outcome.Session == "" {
		return next, outcome, err
	}
	if next.ID = outcome.Session; outcome.Fresh {
		const empty = 1 // Its only event is its creation.
		if fresh, gone := c.discard(ctx, next.ID, empty); gone {
			next.ID, next.New = "", api.NewSession{Dir: fresh.Dir, Agent: fresh.Agent}
		}
	}
	return next, outcome, err
}

// within does something in the session, which it makes if need be, and then
// keeps only if something is in it. A do that knows so saves a request.
func (c Conversation) within(ctx context.Context, do func(id string) (used bool, err error)) (Conversation, error) {
	if c.ID != "" {
		_, err := do(c.ID)
		return c, err
	}
	created, err := c.CreateSession(ctx, c.New)
	if err != nil {
		return c, err
	}
	used, err := do(created.ID)
	if !used {
		if _, gone := c.discard(ctx, created.ID, created.Seq); gone {
			return c, err
		}
	}
	c.ID = created.ID
	return c, err
}

// discard deletes a session if nothing has happened in it after an event. A
// failure only leaves the session in use.
func (c Conversation) discard(ctx context.Context, id string, seq int64) (_ journal.Session, gone bool) {
	session, err := c.Session(ctx, id)
	return session, err == nil && session.Seq == seq && c.DeleteSession(ctx, id) == nil
}

// Await tells each update of the session from a message on, until that message's
// run ends or leave does. If ctx ends first, the run is stopped and
// followed to its end.
func (c Conversation) Await(ctx, leave context.Context, sent api.Accepted, tell func(transcript.Update)) error {
	following, giveUp := context.WithCancelCause(leave)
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
		if tell(update); update.RunID == sent.RunID && update.Status != "" && !update.Status.Open() {
			return nil
		}
	}
	return context.Cause(following)
}

// UsualModel returns the model that answers if the conversation has chosen
// none. It is only for show, so it goes by whatever it can find out.
func (c Conversation) UsualModel(ctx context.Context) string {
	ctx = context.WithValue(ctx, visiting{}, true)
	agent, project := c.New.Agent, c.New.ProjectID
	if c.ID != "" {
		session, _ := c.Session(ctx, c.ID)
		agent, project = session.Agent, session.ProjectID
	}
	usual, _ := call[api.Usual](ctx, c.Client, get("/api/defaults?"+url.Values{"agent": {agent}, "project_id": {project}}.Encode()))
	return usual.Model
}
