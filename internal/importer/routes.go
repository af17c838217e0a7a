package importer

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/journal"
)

// Routes adds importing to the API.
func (im Importer) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/sessions/import", "Store a past conversation", im.one, endpoint.Status(http.StatusCreated), endpoint.Upload)
	endpoint.JSON(api, "POST /api/sessions/import/chatgpt", "Import ChatGPT's data export", im.export, func(op *huma.Operation) {
		op.MaxBodyBytes = maxArchive
		op.RequestBody = &huma.RequestBody{Description: "The .zip, or a conversations.json.", Content: map[string]*huma.MediaType{
			"application/octet-stream": {Schema: &huma.Schema{Type: "string", Format: "binary"}},
		}}
	})
}

// exportInput has its body as a stream, since that may be gigabytes.
type exportInput struct {
	Filing
	content io.Reader
}

func (in *exportInput) Resolve(ctx huma.Context) []error {
	in.content = ctx.BodyReader()
	return nil
}

func (im Importer) export(ctx context.Context, in *exportInput) (ArchiveReport, error) {
	return im.ChatGPT(ctx, in.content, in.Filing)
}

func (im Importer) one(ctx context.Context, in *struct{ Body PastConversation }) (journal.Session, error) {
	id, err := im.Import(ctx, in.Body)
	if err != nil {
		return journal.Session{}, err
	}
	return im.Engine.Journal.Session(ctx, id)
}
