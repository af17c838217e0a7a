package client

import (
	"context"

	"keel/internal/setup"
	"keel/internal/store"
)

// Discover lists the models of a provider, or with none, of all that are set up.
func (c *Client) Discover(ctx context.Context, provider, cursor string, limit int) (store.Page[setup.Model], error) {
	query := page(cursor, limit)
	query.Set("provider", provider)
	return call[store.Page[setup.Model]](ctx, c, get("/api/models?"+query.Encode()))
}

// BeginSignIn begins to sign in to a provider.
func (c *Client) BeginSignIn(ctx context.Context, wanted setup.NewSignIn) (setup.BegunSignIn, error) {
	return call[setup.BegunSignIn](ctx, c, post("/api/setup/sign-in", wanted))
}

// FinishSignIn gets a provider's key, and saves it.
func (c *Client) FinishSignIn(ctx context.Context, consent setup.Consent) (setup.Options, error) {
	return call[setup.Options](ctx, c, post("/api/setup/consent", consent).onlyOnce())
}
