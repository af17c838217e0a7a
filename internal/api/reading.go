package api

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/transcript"
	"keel/internal/undo"
)

// A Comparison is how two versions of a file differ.
type Comparison struct {
	Diff string `json:"diff" doc:"Unified, and shortened past 256 KB. Empty if they are the same, not text, or over 2 MB."`
}

// A pageOf asks for a page of what belongs to one session, run or project.
type pageOf struct {
	endpoint.ByID
	endpoint.Paging
}

type diffInput struct {
	Path   string `query:"path" required:"true"`
	Before string `query:"before" doc:"A hash from a change; absent for a new file."`
	After  string `query:"after" doc:"Absent for a file that was deleted."`
}

func (s Sessions) readingRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/sessions/{id}/transcript", "Get the latest turns", s.transcript)
	endpoint.JSON(api, "GET /api/sessions/{id}/outline", "List the start of each turn, latest first", s.outline)
	endpoint.Raw(api, "GET /api/sessions/{id}/export", "Get a session as Markdown", s.export, endpoint.Produces("text/markdown", &huma.Schema{Type: "string"}))
	endpoint.JSON(api, "GET /api/diff", "Compare two versions of a file that a run changed", s.diff)
}

func (s Sessions) transcript(ctx context.Context, in *pageOf) (transcript.Transcript, error) {
	return transcript.Read(ctx, s.Engine.Journal, transcript.Query{Session: in.ID, Cursor: in.Cursor, Limit: in.Limit, Unrecorded: s.Engine.Unrecorded})
}

func (s Sessions) outline(ctx context.Context, in *pageOf) (store.Page[journal.Heading], error) {
	return s.Engine.Journal.Outline(ctx, in.ID, in.Cursor, in.Limit)
}

func (s Sessions) export(ctx context.Context, in *endpoint.ByID) (*endpoint.Document, error) {
	session, err := s.Engine.Journal.Session(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	text, err := transcript.Markdown(ctx, s.Engine.Journal, session)
	return endpoint.Markdown(cmp.Or(session.Title, session.ID), []byte(text)), err
}

func (s Sessions) diff(_ context.Context, in *diffInput) (c Comparison, err error) {
	change := tool.Change{Path: in.Path}
	if in.After != "" {
		change.After, err = s.Engine.Blobs.Get(in.After)
	}
	if err == nil && in.Before != "" {
		change.Before, err = s.Engine.Blobs.Get(in.Before)
	}
	if err != nil {
		return c, err
	}
	return s.compare(change), nil
}

func (s Sessions) compare(change tool.Change) (c Comparison) {
	if undo.Comparable(change.Before, change.After) {
		c.Diff = tool.Diff(s.Engine.Vault, change)
	}
	return c
}
