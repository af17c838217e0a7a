package browse

import (
	"context"

	"keel/internal/endpoint"
	"keel/internal/secret"
	"keel/internal/store"
	"keel/internal/workspace"
)

// A Browser serves the files of sessions.
type Browser struct {
	// Session returns the workspace of one that exists, and Planned that which a new one would get.
	Session func(ctx context.Context, id string) (workspace.Workspace, error)
	Planned func(context.Context, Whose) (workspace.Workspace, error)
	Vault   *secret.Vault
}

// Whose names a session, or describes one that does not exist yet.
type Whose struct {
	ID      string `path:"id" doc:"A session, or \"new\" for where a new one would work."`
	Agent   string `query:"agent" doc:"The agent of that new session."`
	Project string `query:"project_id" doc:"Its project."`
	Dir     string `query:"dir" doc:"Or else its directory."`
}

type (
	listInput struct {
		Whose
		endpoint.Paging
		Path string `query:"path" doc:"By default, the session's directory."`
	}
	searchInput struct {
		Whose
		Query string `query:"q" maxLength:"500"`
		In    string `query:"in" enum:"names,contents" default:"names"`
		Limit int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
	}
)

// Routes adds the browser to the API.
func (b Browser) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/sessions/{id}/files", "List a directory that the session can read", b.list)
	endpoint.JSON(api, "GET /api/sessions/{id}/files/search", "Search a session's directory by name or by contents", b.search)
	endpoint.JSON(api, "GET /api/sessions/{id}/document", "Read a part of a PDF, DOCX, XLSX or PPTX file", b.document)
}

func (b Browser) workspace(ctx context.Context, whose Whose) (workspace.Workspace, error) {
	if whose.ID == "new" {
		return b.Planned(ctx, whose)
	}
	return b.Session(ctx, whose.ID)
}

func (b Browser) list(ctx context.Context, in *listInput) (page store.Page[DirEntry], err error) {
	ws, err := b.workspace(ctx, in.Whose)
	if err == nil {
		page, err = List(ctx, ws, in.Path, in.Cursor, in.Limit)
	}
	return page, workspace.Fault(err)
}

func (b Browser) search(ctx context.Context, in *searchInput) (found FileMatches, err error) {
	ws, err := b.workspace(ctx, in.Whose)
	switch {
	case err != nil:
	case in.In == "contents":
		found, err = Contents(ctx, ws, in.Query, in.Limit, b.Vault.Redact)
	default:
		found, err = Names(ctx, ws, in.Query, in.Limit)
	}
	return found, workspace.Fault(err)
}
