package setup

import (
	"context"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/model/provider"
)

// NewSignIn asks to sign in to a provider.
type NewSignIn struct {
	Provider string `json:"provider" pattern:"^[A-Za-z0-9_-]+$" maxLength:"64"`
	Callback string `json:"callback_url,omitempty" maxLength:"2000" doc:"Where the browser returns to, with a code. With none, the provider shows the code."`
}

// A BegunSignIn waits for the owner to consent. Keel keeps nothing of it.
type BegunSignIn struct {
	URL      string `json:"url" doc:"The provider's page, for the user to open."`
	Verifier string `json:"verifier" doc:"To be sent back with the code."`
}

// A Consent is what the user came back with.
type Consent struct {
	Provider string `json:"provider" pattern:"^[A-Za-z0-9_-]+$" maxLength:"64"`
	Code     string `json:"code" minLength:"1" maxLength:"2000"`
	Verifier string `json:"verifier" minLength:"43" maxLength:"128"`
}

func (s Setup) signInRoutes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/setup/sign-in", "Begin to sign in to a provider", func(_ context.Context, in *struct{ Body NewSignIn }) (begun BegunSignIn, err error) {
		client, err := s.keyless(in.Body.Provider)
		if err == nil {
			begun.URL, begun.Verifier, err = client.BeginSignIn(in.Body.Callback)
		}
		return begun, fault.Invalid.Mark(err)
	})
	endpoint.JSON(api, "POST /api/setup/consent", "Finish signing in, and save the key", func(ctx context.Context, in *struct{ Body Consent }) (Options, error) {
		err := s.consent(ctx, in.Body)
		return s.options(), err
	})
}

func (s Setup) keyless(name string) (*provider.Client, error) {
	settings := s.settings(Connection{Provider: name})
	settings.APIKey, settings.APIKeys = "", nil
	return provider.Open(name, "", settings, nil)
}

// consent saves the key, and makes the provider's usual model the default if there is none.
func (s Setup) consent(ctx context.Context, c Consent) error {
	client, err := s.keyless(c.Provider)
	var key string
	if err == nil {
		key, err = client.FinishSignIn(ctx, c.Code, c.Verifier)
	}
	if err != nil {
		return fault.Invalid.Mark(err)
	}
	if err := s.Config.SetSecret(c.Provider, key); err != nil {
		return err
	}
	first := s.Config.DefaultModel() == ""
	return s.Config.Update(func(saved *config.Config) {
		settings := saved.Providers[c.Provider]
		settings.APIKey = "secret:" + c.Provider
		saved.Providers[c.Provider] = settings
		if preset, _ := settings.PresetFor(c.Provider); first {
			saved.Model = c.Provider + "/" + preset.DefaultModel
		}
	})
}
