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

// An Endpoint serves completions.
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

// Routes adds completions to the API.
func (e Endpoint) Routes(api *endpoint.API) {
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
	agent := req.agent()
	if err == nil && agent != "" && e.Engine.Agents.Check(agent) != nil {
		err = fault.NotFound.Mark(lang.Errorf("There is no model %.100q; ask for \"keel\", or for provider/model.", agent))
	}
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
	spec.Created.Agent, spec.Created.Instructions, input.ID = agent, instructions, in.Key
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
	if err == nil && agent != "" && in.Session != "" {
		err = e.checkAgent(ctx, session, agent)
	}
	if err != nil {
		return engine.Accepted{}, err
	}
	return e.Engine.Submit(ctx, session, input)
}

// checkAgent keeps one agent from answering, with its tools, in another's name.
func (e Endpoint) checkAgent(ctx context.Context, session, agent string) error {
	scope, err := e.Engine.Scope(ctx, session)
	if err == nil && scope.Agent != agent {
		return fault.Conflict.Mark(lang.Errorf("This session's agent is %q, and a session keeps its agent; start another to talk to %q.", scope.Agent, agent))
	}
	return err
}
