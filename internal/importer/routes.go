package importer

import (
	"context"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/journal"
)

// Routes adds importing to the API.
func (im Importer) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/sessions/import", "Store a past conversation", im.one, endpoint.Status(http.StatusCreated), endpoint.Upload)
}

func (im Importer) one(ctx context.Context, in *struct{ Body PastConversation }) (journal.Session, error) {
	id, err := im.Import(ctx, in.Body)
	if err != nil {
		return journal.Session{}, err
	}
	return im.Engine.Journal.Session(ctx, id)
}
