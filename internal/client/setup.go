package client

import (
	"context"

	"keel/internal/doctor"
	"keel/internal/setup"
	"keel/internal/store"
)

// Discover lists the models of a provider, or with none, of all that are set up.
func (c *Client) Discover(ctx context.Context, provider, cursor string, limit int) (store.Page[setup.Model], error) {
	query := page(cursor, limit)
	query.Set("provider", provider)
	return list[setup.Model](ctx, c, "/api/models", query)
}

// BeginSignIn begins to sign in to a provider.
func (c *Client) BeginSignIn(ctx context.Context, wanted setup.NewSignIn) (setup.BegunSignIn, error) {
	return call[setup.BegunSignIn](ctx, c, post("/api/setup/sign-in", wanted))
}

// FinishSignIn gets a provider's key, and saves it.
func (c *Client) FinishSignIn(ctx context.Context, consent setup.Consent) (setup.Options, error) {
	return call[setup.Options](ctx, c, post("/api/setup/consent", consent).onlyOnce())
}

// SetupOptions returns the default model and the known providers.
func (c *Client) SetupOptions(ctx context.Context) (setup.Options, error) {
	return call[setup.Options](ctx, c, get("/api/setup"))
}

// Models asks a provider for its models.
func (c *Client) Models(ctx context.Context, to setup.Connection) ([]string, error) {
	offered, err := call[setup.Offered](ctx, c, post("/api/setup/models", to))
	return offered.Models, err
}

// SetUp tests a model, and makes it the default.
func (c *Client) SetUp(ctx context.Context, choice setup.Selection) (setup.Options, error) {
	return call[setup.Options](ctx, c, post("/api/setup", choice))
}

// Doctor runs all the checks.
func (c *Client) Doctor(ctx context.Context) (doctor.Checkup, error) {
	return call[doctor.Checkup](ctx, c, post("/api/doctor", nil))
}
