package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"keel/internal/attachment"
	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

// NewMessage is a message for a session.
type NewMessage struct {
	Text       string              `json:"text"`
	ID         string              `json:"id,omitempty" maxLength:"200" doc:"Makes a retry safe: the same id starts one run."`
	Mode       string              `json:"mode,omitempty" enum:"queue,steer" doc:"While a run is in progress, wait for it (the default) or join it."`
	Images     []string            `json:"images,omitempty" maxItems:"20" doc:"Hashes from POST /api/blobs."`
	Uploads    []attachment.Upload `json:"uploads,omitempty" nullable:"false" maxItems:"20" doc:"From POST /api/uploads."`
	Source     string              `json:"source,omitempty" pattern:"^[a-z]{1,20}$" doc:"Where it was typed; the default is api."`
	Unattended bool                `json:"unattended,omitempty" doc:"Nobody can be asked: a call that needs approval is refused, and the run goes on."`
	Foreign    bool                `json:"foreign,omitempty" doc:"Some of the text is not the owner's own, so no memory comes of it unreviewed."`
	Own        string              `json:"own,omitempty" doc:"The part of a foreign text that the owner did write. Only its @ references are resolved."`
	Retention  journal.Retention   `json:"retention,omitempty" enum:"standard,no_memory,not_searchable,turn_only" doc:"Where the turn is kept besides the transcript. Its session's counts if that is stricter."`
	ReplyTo    *journal.ReplyTo    `json:"reply_to,omitempty" doc:"In a room, the answer that it replies to."`
	model.Choice
}

// Accepted says that a message is on disk.
type Accepted struct {
	RunID string `json:"run_id"`
	Seq   int64  `json:"seq" doc:"The id of the message's event."`
}

type (
	messageInput struct {
		endpoint.ByID
		Body NewMessage
	}
	retainInput struct {
		endpoint.ByID
		Body journal.Retained
	}
	runInput struct {
		endpoint.ByID
		Wait string `query:"wait" example:"30s" doc:"How long to wait for the run to be neither queued nor running."`
	}
)

// settleTime is how long a stop waits for its run to end before it answers.
const settleTime = 10 * time.Second

func (s Sessions) runRoutes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/sessions/{id}/messages", "Send a message", s.send, endpoint.Status(http.StatusAccepted))
	endpoint.JSON(api, "GET /api/runs/{id}", "Get a run, or wait for it", s.run)
	endpoint.JSON(api, "POST /api/runs/{id}/stop", "Stop a run", s.stop)
	endpoint.Action(api, "PATCH /api/runs/{id}", "Change a turn's retention", s.retain)
	endpoint.Action(api, "DELETE /api/runs/{id}", "Delete a turn, with all that was made from it", s.erase)
}

func (s Sessions) retain(ctx context.Context, in *retainInput) error {
	id, err := journal.ParseRunID(in.ID)
	if err != nil {
		return err
	}
	return cmp.Or(s.Engine.Retain(ctx, id, in.Body.Retention), s.Engine.Purge(ctx))
}

func (s Sessions) erase(ctx context.Context, in *endpoint.ByID) error {
	id, err := journal.ParseRunID(in.ID)
	if err != nil {
		return err
	}
	return cmp.Or(s.Engine.Erase(ctx, id), s.Engine.Purge(ctx))
}

func (s Sessions) send(ctx context.Context, in *messageInput) (Accepted, error) {
	m := in.Body
	if err := s.refuseVerdict(ctx, in.ID, m); err != nil {
		return Accepted{}, err
	}
	input := journal.Input{ID: m.ID, Source: cmp.Or(m.Source, "api"), Text: m.Text, Steer: m.Mode == "steer", Unattended: m.Unattended, Foreign: m.Foreign, Own: m.Own, Retention: m.Retention, ReplyTo: m.ReplyTo, Choice: m.Choice}
	for _, hash := range m.Images {
		m.Uploads = append(m.Uploads, attachment.Upload{Hash: hash, Image: true})
	}
	for _, upload := range m.Uploads {
		ws, err := s.Engine.Files(ctx, in.ID)
		if err == nil {
			err = attachment.Attach(s.Engine.Blobs, ws, &input, upload)
		}
		if err != nil {
			return Accepted{}, err
		}
	}
	accepted, err := s.Engine.Submit(ctx, in.ID, input)
	return Accepted{accepted.Run.String(), accepted.Seq}, err
}

// refuseVerdict keeps a bare "yes" that was typed under an approval's card out of the queue. There
// it would leave its writer waiting, and later pass for consent to something else.
func (s Sessions) refuseVerdict(ctx context.Context, session string, m NewMessage) error {
	if m.Source != "web" || len(m.Images)+len(m.Uploads) > 0 || !engine.IsVerdict(m.Text) {
		return nil
	}
	waits, err := s.Engine.Journal.Approvals(ctx, session, "", 1)
	if err != nil || len(waits.Items) == 0 || waits.Items[0].Question != nil {
		return err
	}
	if _, sent, err := s.Engine.Journal.FindInput(ctx, session, m.ID); sent || err != nil { // It may be what led to the approval.
		return err
	}
	return fault.Conflict.Mark(lang.Errorf("That was not sent, since a message answers no approval. Allow or deny it with the buttons on its card."))
}

func (s Sessions) run(ctx context.Context, in *runInput) (engine.Run, error) {
	id, err := journal.ParseRunID(in.ID)
	if err != nil {
		return engine.Run{}, err
	}
	wait, err := time.ParseDuration(cmp.Or(in.Wait, "0"))
	if err != nil {
		return engine.Run{}, fault.Invalid.Mark(lang.Errorf("wait must be a duration, such as 30s."))
	}
	return s.wait(ctx, id, wait)
}

func (s Sessions) stop(ctx context.Context, in *endpoint.ByID) (engine.Run, error) {
	id, err := journal.ParseRunID(in.ID)
	if err == nil {
		err = s.Engine.Stop(ctx, id)
	}
	if err != nil {
		return engine.Run{}, err
	}
	return s.wait(ctx, id, settleTime)
}

func (s Sessions) wait(ctx context.Context, id journal.RunID, limit time.Duration) (engine.Run, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.Engine.Wait(ctx, id)
}
