package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/transcript"
)

// A reply is one run, on its way to a client.
type reply struct {
	journal  *journal.Journal
	accepted engine.Accepted
	request  request
	created  int64
	turn     transcript.Turn
}

type object = map[string]any

func newReply(j *journal.Journal, accepted engine.Accepted, req request) *reply {
	return &reply{journal: j, accepted: accepted, request: req, created: time.Now().Unix()}
}

// follow fills in the turn, and shows each batch of its updates, until it ends.
func (r *reply) follow(ctx context.Context, show func([]transcript.Update)) {
	id := r.accepted.Run.String()
	r.turn.Status = journal.Queued
	for items, err := range r.journal.Follow(ctx, r.accepted.Run.Session, r.accepted.Seq) {
		if err != nil {
			r.turn.Error = err.Error()
			return
		}
		var updates []transcript.Update
		for _, item := range items {
			if u := transcript.UpdateOf(r.accepted.Run.Session, item); u.RunID == id {
				r.turn.Apply(u)
				updates = append(updates, u)
			}
		}
		if show(updates); !r.turn.Status.Open() {
			return
		}
	}
	r.turn.Error = lang.T("Keel is shutting down. The run goes on when it is back; ask for /api/runs/%s.", id)
}

// failure says why the run gave no whole answer, if it did not.
func (r *reply) failure() string {
	if r.turn.Status == journal.Completed {
		return ""
	}
	return cmp.Or(r.turn.Error, lang.T("The run was stopped."))
}

func (r *reply) whole(w http.ResponseWriter, req *http.Request) {
	r.follow(req.Context(), func([]transcript.Update) {})
	failure, finish := r.failure(), "stop"
	if failure != "" && r.turn.Answer == "" {
		endpoint.WriteProblem(w, req, endpoint.Problem(http.StatusBadGateway, failure))
		return
	}
	if failure != "" {
		finish = "length" // The only word that clients have for an answer that is not whole.
	}
	body := r.envelope("chat.completion", object{"index": 0, "finish_reason": finish, "message": object{"role": "assistant", "content": r.turn.Answer}})
	body["usage"], body["keel"] = r.usage(), object{"run_id": r.accepted.Run.String(), "status": r.turn.Status, "error": failure}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

func (r *reply) stream(w http.ResponseWriter, req *http.Request) {
	stream := endpoint.NewStream(w)
	defer stream.Close()
	send := func(delta object, finish any) {
		stream.Send(0, r.envelope("chat.completion.chunk", object{"index": 0, "delta": delta, "finish_reason": finish}))
	}
	send(object{"role": "assistant", "content": ""}, nil)
	text := narrator{say: func(field, text string) { send(object{field: text}, nil) }}
	r.follow(req.Context(), func(updates []transcript.Update) {
		for _, u := range updates {
			text.add(u)
		}
		stream.Flush()
	})

	if failure := r.failure(); failure != "" {
		stream.Send(0, object{"error": object{"message": failure, "type": "keel_error"}})
	} else {
		send(object{}, "stop")
	}
	if r.request.StreamOptions.IncludeUsage {
		last := r.envelope("chat.completion.chunk")
		last["usage"] = r.usage()
		stream.Send(0, last)
	}
	stream.SendText("[DONE]")
}

func (r *reply) envelope(kind string, choices ...object) object {
	return object{
		"id": "chatcmpl-" + r.accepted.Run.String(), "object": kind, "created": r.created, "model": r.request.Model,
		"choices": append([]object{}, choices...),
	}
}

func (r *reply) usage() object {
	u := r.turn.Usage
	return object{
		"prompt_tokens": u.Input, "completion_tokens": u.Output, "total_tokens": u.Input + u.Output,
		"prompt_tokens_details":     object{"cached_tokens": u.CacheRead},
		"completion_tokens_details": object{"reasoning_tokens": u.Reasoning},
	}
}
