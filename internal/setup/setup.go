// Package setup connects Keel to a model, and takes the owner's secrets. It
// saves no model that has not just answered a real request.
package setup

import (
	"cmp"
	"context"
	"time"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/provider"
	"keel/internal/secret"
)

// listTimeout bounds a look at a provider's models, which a person waits for.
const listTimeout = 10 * time.Second

// Options are what there is to choose from.
type Options struct {
	Model   string   `json:"model" doc:"The default model; empty until one is set up."`
	Presets []Preset `json:"presets" nullable:"false"`
}

// A Preset is a service that Keel knows.
type Preset struct {
	Name         string `json:"name"`
	Title        string `json:"title"`
	BaseURL      string `json:"base_url"`
	KeyEnv       string `json:"key_env,omitempty" doc:"The environment variable that can hold its key; none if the config gives it another address."`
	DefaultModel string `json:"default_model,omitempty"`
	Local        bool   `json:"local" doc:"Whether people run it themselves, with no key."`
	SignIn       bool   `json:"sign_in" doc:"Whether a key can be had by signing in."`
}

// A Connection is how to reach a provider. What it leaves out comes from the
// config or the preset of that name.
type Connection struct {
	Provider string `json:"provider" pattern:"^[A-Za-z0-9_-]+$" maxLength:"64" doc:"A preset, or a name for another server."`
	API      string `json:"api,omitempty" enum:"openai,openai-responses,anthropic,gemini"`
	BaseURL  string `json:"base_url,omitempty"`
	APIKey   string `json:"api_key,omitempty"`
}

// A Selection is a model, and how to reach it.
type Selection struct {
	Connection
	Model string `json:"model" minLength:"1" maxLength:"200" doc:"The provider's own name for it."`
}

// An Adoption is a selection to save.
type Adoption struct {
	Selection
	KeepDefault bool `json:"keep_default,omitempty" doc:"Add the provider, and leave the default model as it is."`
}

// Offered lists the models that a provider has.
type Offered struct {
	Models []string `json:"models" nullable:"false" doc:"The first 1,000."`
	Usual  string   `json:"usual,omitempty" doc:"The one to propose, unless the preset has a default."`
}

// A Setup changes a config.
type Setup struct {
	Config *config.Store
	Vault  *secret.Vault
	// Count adds a test of a model to the usage.
	Count func(model.Model, model.Usage)
}

// Routes adds the setup to the API.
func (s Setup) Routes(api *endpoint.API) {
	s.secretRoutes(api)
	s.signInRoutes(api)
	endpoint.JSON(api, "GET /api/models", "Ask the providers that are set up for their models", s.discover)
	endpoint.JSON(api, "GET /api/setup", "Get the default model and the known providers", func(context.Context, *struct{}) (Options, error) {
		return s.options(), nil
	})
	endpoint.JSON(api, "POST /api/setup/models", "Ask a provider for its models", func(ctx context.Context, in *struct{ Body Connection }) (Offered, error) {
		return s.models(ctx, in.Body)
	})
	endpoint.JSON(api, "GET /api/setup/ollama", "Look for a running Ollama, and list its models", func(ctx context.Context, _ *struct{}) (Offered, error) {
		return s.localModels(ctx), nil
	})
	endpoint.JSON(api, "POST /api/setup/test", "Test a model, and save nothing", func(ctx context.Context, in *struct{ Body Selection }) (Trial, error) {
		return s.try(ctx, in.Body), nil
	})
	endpoint.JSON(api, "POST /api/setup", "Test a model, save its provider, and make it the default", func(ctx context.Context, in *struct{ Body Adoption }) (Options, error) {
		err := s.choose(ctx, in.Body)
		return s.options(), err
	})
}

func (s Setup) options() Options {
	options := Options{Model: s.Config.DefaultModel()}
	configured := s.Config.Config().Providers
	for _, p := range provider.Presets() {
		options.Presets = append(options.Presets, Preset{p.Name, p.Title, p.BaseURL, configured[p.Name].KeyEnv(p.Name), p.DefaultModel, p.Local, p.OffersSignIn()})
	}
	return options
}

func (s Setup) models(ctx context.Context, c Connection) (Offered, error) {
	const most = 1000
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	names, err := provider.ListModels(ctx, c.Provider, s.settings(c))
	return Offered{append([]string{}, names[:min(len(names), most)]...), FirstToChat(names)}, onTheSpot(err)
}

func (s Setup) choose(ctx context.Context, choice Adoption) error {
	if choice.Provider == provider.FromEnv {
		return fault.Invalid.Mark(lang.Errorf("The name %q is kept for KEEL_BASE_URL; give the provider another.", choice.Provider))
	}
	if err := s.probe(ctx, choice.Selection); err != nil {
		return err
	}
	key := ""
	if choice.APIKey != "" {
		if err := s.Config.SetSecret(choice.Provider, choice.APIKey); err != nil {
			return err
		}
		key = "secret:" + choice.Provider
	}
	return s.Config.Update(func(c *config.Config) {
		if !choice.KeepDefault {
			c.Model = choice.Provider + "/" + choice.Model
		}
		if choice.KeepDefault || choice.Connection != (Connection{Provider: choice.Provider}) {
			c.Providers[choice.Provider] = choice.over(c.Providers[choice.Provider], key)
		}
	})
}

func (s Setup) settings(c Connection) provider.Settings {
	// A provider may quote the key that it refuses, and an error the address.
	s.Vault.Keep(c.Provider+".api_key", c.APIKey)
	s.Vault.Keep(c.Provider+".base_url", c.BaseURL)
	known, err := s.Config.Provider(c.Provider)
	if err != nil { // It is new, or lacks the key that c brings.
		known = s.Config.Config().Providers[c.Provider]
		known.APIKey, known.APIKeys = "", nil
	}
	return c.over(known, c.APIKey)
}

// over lays the connection over known settings. What was secret between Keel
// and one address is never sent to another.
func (c Connection) over(known provider.Settings, key string) provider.Settings {
	if c.BaseURL != "" && c.BaseURL != known.BaseURL {
		known.BaseURL, known.APIKey, known.APIKeys, known.Headers = c.BaseURL, "", nil, nil
	}
	known.API, known.APIKey = cmp.Or(c.API, known.API), cmp.Or(key, known.APIKey)
	return known
}
