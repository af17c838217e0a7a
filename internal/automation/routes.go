package automation

import (
	"context"
	"net/http"
	"time"

	"keel/internal/automation/timetable"
	"keel/internal/endpoint"
	"keel/internal/store"
)

// previewed is how many slots a preview has.
const previewed = 5

// A Forecast is a timetable in words.
type Forecast struct {
	Words string     `json:"words"`
	Next  []NextSlot `json:"next" nullable:"false"`
}

// A NextSlot is a time at which a timetable will fire.
type NextSlot struct {
	At    time.Time `json:"at"`
	Words string    `json:"words"`
}

// A Replying names the conversation in which to reply to a result.
type Replying struct {
	SessionID string `json:"session_id"`
}

type listInput struct {
	Filter
	endpoint.Paging
}

type historyInput struct {
	endpoint.ByID
	endpoint.Paging
}

type replaceInput struct {
	endpoint.ByID
	Body Recipe
}

type hookInput struct {
	endpoint.ByID
	Rotate bool `query:"rotate" doc:"Make a new secret, which ends the old one."`
}

// byID makes a handler of what takes only an id.
func byID[Out any](do func(context.Context, string) (Out, error)) func(context.Context, *endpoint.ByID) (Out, error) {
	return func(ctx context.Context, in *endpoint.ByID) (Out, error) { return do(ctx, in.ID) }
}

// Routes adds automations to the API, and their webhooks beside it.
func (s *Scheduler) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/automations", "List the automations, newest first", func(ctx context.Context, in *listInput) (store.Page[Automation], error) {
		return s.List(ctx, in.Filter, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "POST /api/automations", "Make an automation", func(ctx context.Context, in *struct{ Body Recipe }) (Automation, error) {
		in.Body.Denials, in.Body.GuestOf = nil, ""
		return s.Create(ctx, in.Body)
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "POST /api/automations/preview", "Put a timetable in words, and store nothing", s.forecast)
	endpoint.JSON(api, "GET /api/automations/{id}", "Get an automation", byID(s.Get))
	endpoint.JSON(api, "PUT /api/automations/{id}", "Give an automation another recipe", s.replace)
	endpoint.Action(api, "DELETE /api/automations/{id}", "Delete an automation, with its executions and their transcripts", func(ctx context.Context, in *endpoint.ByID) error {
		return s.Delete(ctx, in.ID)
	})
	endpoint.JSON(api, "POST /api/automations/{id}/run", "Fire an automation now", byID(s.RunNow), endpoint.Status(http.StatusAccepted))
	endpoint.JSON(api, "POST /api/automations/{id}/pause", "Pause an automation", byID(s.Pause))
	endpoint.JSON(api, "POST /api/automations/{id}/resume", "Resume an automation", byID(s.Resume))
	endpoint.JSON(api, "POST /api/automations/{id}/secret", "Reveal a webhook's address and secret", func(ctx context.Context, in *hookInput) (Hook, error) {
		return s.hook(ctx, in.ID, in.Rotate)
	})
	endpoint.JSON(api, "GET /api/automations/{id}/executions", "List an automation's executions, latest first", func(ctx context.Context, in *historyInput) (store.Page[Execution], error) {
		return s.History(ctx, in.ID, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "GET /api/executions/{id}", "Get an execution, whole", byID(s.Execution))
	endpoint.JSON(api, "POST /api/executions/{id}/stop", "Stop an execution", byID(s.Stop), endpoint.Status(http.StatusAccepted))
	endpoint.JSON(api, "POST /api/executions/{id}/conversation", "Get a conversation in which to reply to a result", func(ctx context.Context, in *endpoint.ByID) (Replying, error) {
		session, err := s.Converse(ctx, in.ID)
		return Replying{session}, err
	})
	api.Handle("POST /hooks/{id}", s.receive)
}

// replace keeps what narrows an automation that an agent made, so that no edit drops it unawares.
func (s *Scheduler) replace(ctx context.Context, in *replaceInput) (Automation, error) {
	old, err := s.record(ctx, in.ID)
	if err != nil {
		return Automation{}, err
	}
	in.Body.Denials, in.Body.GuestOf = old.Denials, old.GuestOf
	return s.Replace(ctx, in.ID, in.Body)
}

func (s *Scheduler) forecast(_ context.Context, in *struct{ Body timetable.When }) (Forecast, error) {
	now := s.Now()
	when, err := in.Body.Settle(now)
	if err != nil {
		return Forecast{}, err
	}
	times, err := when.Open(now.Truncate(time.Second))
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{Words: times.Words(), Next: []NextSlot{}}
	for at := times.Next(now); !at.IsZero() && len(f.Next) < previewed; at = times.Next(at) {
		f.Next = append(f.Next, NextSlot{at, times.Say(at, now)})
	}
	return f, nil
}
