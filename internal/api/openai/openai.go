// Package openai lets any client of OpenAI's Chat Completions talk to Keel. A
// completion is a whole run, with Keel's own tools; the client's are ignored.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
)

// agentModel is the model name that means the default agent.
const agentModel = "keel"

// An Endpoint serves /v1.
type Endpoint struct {
	Engine *engine.Engine
	// Place decides where a session works, from a project's id or a directory.
	Place func(ctx context.Context, project, dir string) (journal.Created, error)
}

type completionInput struct {
	RawBody []byte `contentType:"application/json"`
	Session string `header:"X-Keel-Session" doc:"Requests with the same value continue one session, and only their last user message is read."`
	Key     string `header:"Idempotency-Key" doc:"Makes a retry safe: the same key starts one run."`
}

type modelList struct {
	Object string      `json:"object"`
	Data   []modelInfo `json:"data"`
}

type modelInfo struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int    `json:"created"`
	OwnedBy string `json:"owned_by"`
}

// Routes adds /v1 to the API.
func (e Endpoint) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /v1/models", "List the agents, as OpenAI models", func(context.Context, *struct{}) (modelList, error) {
		return modelList{"list", []modelInfo{{ID: agentModel, Object: "model", OwnedBy: "keel"}}}, nil
	})
	// Clients send many fields that mean nothing here, and want errors in a
	// shape of their own, so this route decodes its body itself.
	anyObject := &huma.Schema{Type: "object", Description: "As in OpenAI's Chat Completions."}
	endpoint.Raw(api, "POST /v1/chat/completions", "Run a turn, as an OpenAI chat completion", func(_ context.Context, in *completionInput) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(response huma.Context) {
			r, w := humago.Unwrap(response)
			e.complete(w, r, in)
		}}, nil
	}, endpoint.Upload, endpoint.Produces("application/json", anyObject), func(op *huma.Operation) {
		op.SkipValidateBody = true
		op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"application/json": {Schema: anyObject}}}
	})
}

func (e Endpoint) complete(w http.ResponseWriter, r *http.Request, in *completionInput) {
	var (
		req      request
		accepted engine.Accepted
	)
	err := json.Unmarshal(in.RawBody, &req)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fault.Invalid.Mark(lang.Errorf("In a chat completion request, %s cannot be a JSON %s.", cmp.Or(wrong.Field, "body"), wrong.Value))
	} else if err != nil {
		err = fault.Invalid.Mark(lang.Errorf("The body is not a chat completion request: %w", err))
	} else {
		accepted, err = e.submit(r.Context(), req, in)
	}
	if err != nil {
		endpoint.WriteProblem(w, r, endpoint.ProblemOf(err))
		return
	}
	w.Header().Set("X-Keel-Run", accepted.Run.String())
	w.Header().Set("X-Should-Retry", "false") // The run has begun: asking again would repeat its effects.
	reply := newReply(e.Engine.Journal, accepted, req)
	if req.Stream {
		reply.stream(w, r)
	} else {
		reply.whole(w, r)
	}
}

func (e Endpoint) submit(ctx context.Context, req request, in *completionInput) (engine.Accepted, error) {
	spec, input, err := req.read(e.Engine.Blobs, in.Session != "")
	if err == nil {
		err = e.Engine.CheckInput(input) // Or a session would be left behind.
	}
	if err != nil {
		return engine.Accepted{}, err
	}
	instructions := spec.Created.Instructions
	if spec.Created, err = e.Place(ctx, "", ""); err != nil {
		return engine.Accepted{}, err
	}
	spec.Created.Instructions, input.ID = instructions, in.Key
	input.Unattended = true // The protocol has no way to ask.
	switch {
	case in.Session != "":
		spec.Created.Key = "openai session " + in.Session
	case in.Key != "":
		spec.Created.Key = "openai request " + in.Key
		fallthrough
	default:
		spec.Settings.Archived = new(true) // The client keeps this conversation, and sends it again each turn.
	}
	session, err := e.Engine.Create(ctx, spec)
	if err != nil {
		return engine.Accepted{}, err
	}
	return e.Engine.Submit(ctx, session, input)
}
