package browse

import (
	"context"
	"errors"

	"keel/internal/document"
	"keel/internal/workspace"
)

// previewBudget keeps a part small enough for a page to draw at once.
const previewBudget = 100 << 10

type documentInput struct {
	Whose
	Path  string `query:"path" required:"true"`
	Sheet string `query:"sheet" doc:"A name or a number. By default, the first that is not hidden."`
	From  int    `query:"from" default:"1" minimum:"1" doc:"The first page, slide, row or paragraph."`
	Limit int    `query:"limit" default:"200" minimum:"1" maximum:"1000"`
}

func (b Browser) document(ctx context.Context, in *documentInput) (document.Part, error) {
	ws, err := b.workspace(ctx, in.Whose)
	if err != nil {
		return document.Part{}, err
	}
	file, err := ws.Open(in.Path)
	if err != nil {
		return document.Part{}, workspace.Fault(err)
	}
	defer file.Close()
	part, err := document.Reader{Home: ws.Data}.Read(ctx, document.File(file), document.Query{Sheet: in.Sheet, From: in.From, Count: in.Limit, Budget: previewBudget})
	if problem, ok := errors.AsType[*document.Problem](err); ok {
		err = problem.ForPeople()
	}
	return part, err
}
