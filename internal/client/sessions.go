package client

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"strconv"

	"keel/internal/api"
	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/store"
	"keel/internal/transcript"
)

func sessionPath(id string) string { return "/api/sessions/" + url.PathEscape(id) }

// CreateSession creates a session.
func (c *Client) CreateSession(ctx context.Context, wanted api.NewSession) (journal.Session, error) {
	wanted.Key = cmp.Or(wanted.Key, store.NewID())
	return call[journal.Session](ctx, c, post("/api/sessions", wanted))
}

// Session returns a session.
func (c *Client) Session(ctx context.Context, id string) (journal.Session, error) {
	return call[journal.Session](ctx, c, get(sessionPath(id)))
}

// Sessions lists conversations, newest first.
func (c *Client) Sessions(ctx context.Context, f journal.Filter) (store.Page[journal.Session], error) {
	query := page(f.Cursor, f.Limit)
	query.Set("archived", strconv.FormatBool(f.Archived))
	query.Set("trashed", strconv.FormatBool(f.Trashed))
	if f.Pinned != nil {
		query.Set("pinned", strconv.FormatBool(*f.Pinned))
	}
	query.Set("q", f.Words)
	query.Set("agent", f.Agent)
	query.Set("project_id", f.ProjectID)
	query.Set("dir", f.Dir)
	query.Set("plain", strconv.FormatBool(f.Plain))
	return list[journal.Session](ctx, c, "/api/sessions", query)
}

// ChangeSession changes a session's settings.
func (c *Client) ChangeSession(ctx context.Context, id string, changed journal.Changed) (journal.Session, error) {
	return call[journal.Session](ctx, c, patch(sessionPath(id), changed))
}

// Tidy archives, pins, trashes or restores sessions.
func (c *Client) Tidy(ctx context.Context, tidying api.Tidying) (api.Tidied, error) {
	return call[api.Tidied](ctx, c, patch("/api/sessions", tidying))
}

// EmptyTrash deletes every session in the trash.
func (c *Client) EmptyTrash(ctx context.Context) error {
	return c.act(ctx, remove("/api/trash"))
}

// DeleteSession deletes a session.
func (c *Client) DeleteSession(ctx context.Context, id string) error {
	return c.act(ctx, remove(sessionPath(id)))
}

// Fork copies a session up to a turn. Turn 0 means all of them.
func (c *Client) Fork(ctx context.Context, id string, turn int) (journal.Session, error) {
	var fork api.NewFork
	if turn > 0 {
		fork.Turn = &turn
	}
	return call[journal.Session](ctx, c, post(sessionPath(id)+"/fork", fork).onlyOnce())
}

// Export writes a session as Markdown.
func (c *Client) Export(ctx context.Context, id string, to io.Writer) error {
	return c.download(ctx, sessionPath(id)+"/export", to)
}

// Transcript returns a session's latest turns before a cursor.
func (c *Client) Transcript(ctx context.Context, id, cursor string, limit int) (transcript.Transcript, error) {
	return call[transcript.Transcript](ctx, c, get(sessionPath(id)+"/transcript?"+page(cursor, limit).Encode()))
}

// Send sends a message, and returns once it is on disk.
func (c *Client) Send(ctx context.Context, session string, message api.NewMessage) (api.Accepted, error) {
	message.ID, message.Source = cmp.Or(message.ID, store.NewID()), c.Source
	return call[api.Accepted](ctx, c, post(sessionPath(session)+"/messages", message))
}

// Upload stores an image, to send with a message.
func (c *Client) Upload(ctx context.Context, image []byte) (model.Image, error) {
	return call[model.Image](ctx, c, post("/api/blobs", image))
}

// Stop stops a run, and returns it as it ended.
func (c *Client) Stop(ctx context.Context, run string) (engine.Run, error) {
	return call[engine.Run](ctx, c, post("/api/runs/"+url.PathEscape(run)+"/stop", nil))
}

// Undoable returns the latest run that can be undone, in a session or else in a directory. With a path, it is the latest that changed that.
func (c *Client) Undoable(ctx context.Context, session, dir, path string) (api.Undoable, error) {
	return call[api.Undoable](ctx, c, get("/api/undoable?"+url.Values{"session_id": {session}, "dir": {dir}, "path": {path}}.Encode()))
}

// Undo puts back the files that a run wrote.
func (c *Client) Undo(ctx context.Context, run string, wish api.NewUndo) (journal.Undone, error) {
	return call[journal.Undone](ctx, c, post("/api/runs/"+url.PathEscape(run)+"/undo", wish))
}

// Command runs a slash command in a session.
func (c *Client) Command(ctx context.Context, session, line string) (command.Outcome, error) {
	return call[command.Outcome](ctx, c, post(sessionPath(session)+"/commands", command.Line{Line: line, Source: c.Source}).onlyOnce())
}
