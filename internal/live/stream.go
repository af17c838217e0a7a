package live

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/transcript"
)

const (
	// recentTurns is how much of a session the stream opens with.
	recentTurns = 10
	// calm is the least time between two announcements of versions.
	calm = 100 * time.Millisecond
	// heartbeat is the most. It is also how soon an edit of config.toml shows.
	heartbeat = 2 * time.Second
)

// A Frame is one message of the stream, and has one of these.
type Frame struct {
	Versions *Versions `json:"versions,omitempty"`
	Gone     string    `json:"gone,omitempty" doc:"Why the session cannot be shown."`
	transcript.Patch
}

// An Endpoint serves the stream.
type Endpoint struct {
	Board  *Board
	Engine *engine.Engine
	Config *config.Store
}

type streamInput struct {
	Session string `query:"session_id" doc:"The session on show, if any."`
}

// Routes adds the stream to the API.
func (e Endpoint) Routes(api *endpoint.API) {
	api.Describe(func(d *huma.OpenAPI) { d.Components.Schemas.Schema(reflect.TypeFor[Frame](), true, "") })
	endpoint.Raw(api, "GET /api/events", "Keep a page current; the data of each event is a Frame", e.stream,
		endpoint.Produces("text/event-stream", &huma.Schema{Ref: "#/components/schemas/Frame"}))
}

func (e Endpoint) stream(ctx context.Context, in *streamInput) (*huma.StreamResponse, error) {
	return &huma.StreamResponse{Body: func(response huma.Context) {
		_, w := humago.Unwrap(response)
		stream := endpoint.NewStream(w)
		defer stream.Close()
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		var showing sync.WaitGroup
		if in.Session != "" {
			showing.Go(func() {
				if err := e.show(ctx, stream, in.Session); fault.KindOf(err) != fault.Unavailable && ctx.Err() == nil {
					stream.Send(0, Frame{Gone: endpoint.ProblemOf(err).Detail})
					stream.Flush()
				} else {
					hangUp() // The page comes back, to this process or the next.
				}
			})
		}
		e.announce(ctx, stream)
		showing.Wait()
	}}, nil
}

// show returns why it could not go on.
func (e Endpoint) show(ctx context.Context, stream *endpoint.Stream, id string) error {
	session, err := e.Engine.Journal.Session(ctx, id)
	if err == nil && session.Busy {
		err = e.Engine.Resume(ctx, id)
	}
	if err != nil {
		return err
	}
	query := transcript.Query{Session: id, Limit: recentTurns, Unrecorded: e.Engine.Unrecorded}
	return transcript.Watch(ctx, e.Engine.Journal, query, func(patch transcript.Patch) { stream.Send(0, Frame{Patch: patch}) }, stream.Flush)
}

func (e Endpoint) announce(ctx context.Context, stream *endpoint.Stream) {
	for settings := e.Config.Version(); ctx.Err() == nil; {
		versions, changed := e.Board.read()
		stream.Send(0, Frame{Versions: &versions})
		stream.Flush()
		await(ctx, nil, calm)
		await(ctx, changed, heartbeat)
		if e.Config.Refresh(); e.Config.Version() != settings {
			settings = e.Config.Version()
			e.Board.add(Versions{Settings: 1})
		}
	}
}

func await(ctx context.Context, signal <-chan struct{}, limit time.Duration) {
	select {
	case <-signal:
	case <-time.After(limit):
	case <-ctx.Done():
	}
}
