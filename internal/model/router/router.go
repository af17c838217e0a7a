// Package router decides which models answer a request. It is the only place
// where an absent choice becomes a default.
package router

import (
	"context"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"keel/internal/blob"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/provider"
)

// A Router finds models in the config as it is at each request.
type Router struct {
	config  *config.Store
	blobs   *blob.Store
	project ProjectChoice
	clients *lru.Cache[clientKey, *provider.Client]
}

// A ProjectChoice returns what a project has chosen.
type ProjectChoice func(ctx context.Context, id string) (model.Choice, error)

type clientKey struct {
	name     string
	settings config.Version
}

// New returns a router that reads images from blobs.
func New(settings *config.Store, blobs *blob.Store, project ProjectChoice) Router {
	clients, _ := lru.New[clientKey, *provider.Client](32) // The size is positive.
	return Router{settings, blobs, project, clients}
}

// Route returns the model and thinking level of the request, else the session,
// else the project, else the agent, else the config, followed by the fallbacks.
func (r Router) Route(ctx context.Context, request, session model.Choice, project, agent string) (model.Route, error) {
	ofProject, err := r.project(ctx, project)
	if err != nil {
		return model.Route{}, err
	}
	settings := r.config.Config()
	choice := request.Or(session).Or(ofProject).Or(settings.Agents[agent].Choice()).Or(model.Choice{Model: r.config.DefaultModel(), Thinking: settings.Thinking})
	if choice.Model == "" {
		return model.Route{}, NoModel()
	}
	route := model.Route{Models: []string{choice.Model}, Thinking: choice.Thinking, Vision: settings.Routes.Vision, Helper: settings.Routes.Helper}
	for _, name := range settings.Fallback {
		if !slices.Contains(route.Models, name) {
			route.Models = append(route.Models, name)
		}
	}
	return route, nil
}

// NoModel returns the error for a Keel that has not been set up.
func NoModel() error {
	return fault.Invalid.Mark(lang.Errorf("No model is set up; run `keel setup`, or set a key such as OPENAI_API_KEY, or KEEL_BASE_URL with KEEL_MODEL."))
}

// Open returns the model with a "provider/model" name.
func (r Router) Open(name string) (model.Model, error) { return r.Client(name) }

// Probe sends a model a tiny request, in the same way as any other.
func (r Router) Probe(ctx context.Context, name string, count func(model.Model, model.Usage)) error {
	client, err := r.Client(name)
	if err != nil {
		return err
	}
	return client.Probe(ctx, count)
}

// Client returns the model with a name, with all that its provider can ask of it.
func (r Router) Client(name string) (*provider.Client, error) {
	key := clientKey{name, r.config.Version()}
	if client, ok := r.clients.Get(key); ok {
		return client, nil
	}
	service, id, _ := strings.Cut(name, "/")
	if service == "" || id == "" {
		return nil, lang.Errorf("A model is named as provider/model, and %q is not.", name)
	}
	settings, err := r.config.Provider(service)
	if err != nil {
		return nil, err
	}
	if slices.Contains(r.config.Config().Routes.Vision, name) { // The provider's own setting is for all of its models.
		settings.Vision = new(true)
	}
	client, err := provider.Open(service, id, settings, r.blobs.Get)
	if err == nil {
		r.clients.Add(key, client)
	}
	return client, err
}
