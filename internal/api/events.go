package api

import (
	"cmp"
	"context"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"keel/internal/endpoint"
	"keel/internal/transcript"
)

type eventsInput struct {
	endpoint.ByID
	After       int64 `query:"after" minimum:"0" doc:"Start after this event, and not at the first."`
	LastEventID int64 `header:"Last-Event-ID" minimum:"0" doc:"Outranks after, so that a reconnect misses and repeats nothing."`
}

func (s Sessions) eventRoutes(api *endpoint.API) {
	api.Describe(func(d *huma.OpenAPI) { d.Components.Schemas.Schema(reflect.TypeFor[transcript.Update](), true, "") })
	endpoint.Raw(api, "GET /api/sessions/{id}/events", "Follow a session; the data of each event is an Update", s.events,
		endpoint.Produces("text/event-stream", &huma.Schema{Ref: "#/components/schemas/Update"}))
}

func (s Sessions) events(ctx context.Context, in *eventsInput) (*huma.StreamResponse, error) {
	session, err := s.Engine.Journal.Session(ctx, in.ID)
	if err == nil && session.Busy {
		err = s.Engine.Resume(ctx, in.ID)
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		_, w := humago.Unwrap(response)
		stream := endpoint.NewStream(w)
		defer stream.Close()
		for items, err := range s.Engine.Journal.Follow(ctx, in.ID, cmp.Or(in.LastEventID, in.After)) {
			if err != nil {
				stream.Send(0, transcript.Update{Type: transcript.Broken, Error: endpoint.ProblemOf(err).Detail})
			}
			for _, item := range items {
				update := transcript.UpdateOf(in.ID, item)
				stream.Send(update.ID, update)
			}
			stream.Flush()
		}
	}}, err
}
