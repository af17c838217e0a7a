// Package configapi offers config.toml over HTTP. No answer holds a key, and no
// change is saved unless the whole file is valid with it.
package configapi

import (
	"context"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/secret"
)

// Settings are the config in force.
type Settings struct {
	Config   Values `json:"config" doc:"As in config.toml, with ******** for each key."`
	Defaults Values `json:"defaults" doc:"What is in force where config has no value."`
	Error    string `json:"error,omitempty" doc:"Why a file cannot be used as it stands. Its last good settings are in force."`
}

// A Patch is the body of a change: a JSON merge patch, beside which may be "confirm_full": true.
type Patch map[string]any

// Split parts the changes from the confirmation.
func (p Patch) Split() (changes map[string]any, confirmFull bool) {
	confirmFull = p["confirm_full"] == true
	delete(p, "confirm_full")
	return p, confirmFull
}

// An Endpoint serves /api/config.
type Endpoint struct {
	Config *config.Store
	Vault  *secret.Vault
	// DefaultBudget is that of a run when the file sets none.
	DefaultBudget config.Budget
}

// Routes adds the config to the API.
func (e Endpoint) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/config", "Get the settings in force", func(context.Context, *struct{}) (Settings, error) {
		return e.settings(), nil
	})
	endpoint.JSON(api, "PATCH /api/config", "Change settings with a JSON merge patch", func(_ context.Context, in *struct{ Body Patch }) (Settings, error) {
		changes, confirmed := in.Body.Split()
		err := e.Config.Apply(config.Patch{Changes: changes, ConfirmFull: confirmed, Vault: e.Vault})
		return e.settings(), err
	})
}

func (e Endpoint) settings() Settings {
	settings := Settings{Config: e.Config.Masked(e.Vault), Defaults: config.Defaults(e.DefaultBudget)}
	if err := e.Config.Problem(); err != nil {
		settings.Error = e.Vault.Redact(err.Error())
	}
	return settings
}
