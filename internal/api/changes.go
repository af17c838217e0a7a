package api

import (
	"bytes"
	"context"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/undo"
)

// A ChangingRun is one that changed files.
type ChangingRun struct {
	journal.Heading
	RunID   string `json:"run_id"`
	Files   int    `json:"files"`
	Pending int    `json:"pending" doc:"How many of them have not been put back."`
}

type (
	changedFileInput struct {
		endpoint.ByID
		Path string `query:"path" required:"true"`
	}
	versionInput struct {
		endpoint.ByID
		Path string `query:"path" required:"true"`
		Side string `query:"side" required:"true" enum:"before,after"`
	}
)

func (s Sessions) changeRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/sessions/{id}/changes", "List the runs that changed files, latest first", s.changingRuns)
	endpoint.JSON(api, "GET /api/runs/{id}/changes", "List the files that a run changed", s.changedFiles)
	endpoint.JSON(api, "GET /api/runs/{id}/diff", "Compare a file before a run and after it", s.runDiff)
	endpoint.Raw(api, "GET /api/runs/{id}/version", "Read a file as it was before a run or after it", s.version, producesBytes())
}

func (s Sessions) changingRuns(ctx context.Context, in *pageOf) (store.Page[ChangingRun], error) {
	headings, err := s.Engine.Journal.Wrote(ctx, in.ID, in.Cursor, in.Limit)
	page := store.Page[ChangingRun]{Items: []ChangingRun{}, Next: headings.Next}
	for _, heading := range headings.Items {
		id := journal.RunID{Session: in.ID, Number: heading.Number}
		plan, err := s.Engine.Changes(ctx, id)
		if err != nil {
			return page, err
		}
		if files, pending := plan.Count(); files > 0 {
			page.Items = append(page.Items, ChangingRun{heading, id.String(), files, pending})
		}
	}
	return page, err
}

func (s Sessions) changesOf(ctx context.Context, run string) (*undo.Plan, error) {
	id, err := journal.ParseRunID(run)
	if err != nil {
		return nil, err
	}
	return s.Engine.Changes(ctx, id)
}

func (s Sessions) changedFiles(ctx context.Context, in *pageOf) (page store.Page[undo.ChangedFile], _ error) {
	plan, err := s.changesOf(ctx, in.ID)
	if err != nil {
		return page, err
	}
	return plan.Review(in.Cursor, in.Limit)
}

func (s Sessions) changeOf(ctx context.Context, run, path string) (tool.Change, error) {
	change := tool.Change{Path: path}
	plan, err := s.changesOf(ctx, run)
	if err == nil {
		change.Before, change.After, err = plan.Versions(path)
	}
	return change, err
}

func (s Sessions) runDiff(ctx context.Context, in *changedFileInput) (Comparison, error) {
	change, err := s.changeOf(ctx, in.ID, in.Path)
	if err != nil {
		return Comparison{}, err
	}
	return s.compare(change), nil
}

func (s Sessions) version(ctx context.Context, in *versionInput) (*huma.StreamResponse, error) {
	change, err := s.changeOf(ctx, in.ID, in.Path)
	content := change.After
	if in.Side == "before" {
		content = change.Before
	}
	if err == nil && content == nil {
		err = fault.NotFound.Mark(lang.Errorf("There was no file at %q then.", in.Path))
	}
	return &huma.StreamResponse{Body: func(response huma.Context) { serve(response, bytes.NewReader(content)) }}, err
}
