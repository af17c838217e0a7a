package client

import (
	"context"
	"net/url"

	"keel/internal/auth"
	"keel/internal/setup"
	"keel/internal/store"
)

func secretPath(name string) string { return "/api/secrets/" + url.PathEscape(name) }

// Secrets lists the names of the secrets.
func (c *Client) Secrets(ctx context.Context, cursor string, limit int) (store.Page[setup.Secret], error) {
	return list[setup.Secret](ctx, c, "/api/secrets", page(cursor, limit))
}

// SetSecret saves a secret.
func (c *Client) SetSecret(ctx context.Context, name, value string) error {
	return c.act(ctx, put(secretPath(name), setup.SecretValue{Value: value}))
}

// RemoveSecret removes a secret.
func (c *Client) RemoveSecret(ctx context.Context, name string) error {
	return c.act(ctx, remove(secretPath(name)))
}

// Link makes a link that signs one browser in.
func (c *Client) Link(ctx context.Context) (auth.Link, error) {
	return call[auth.Link](ctx, c, post("/api/sign-in/links", nil))
}

// SignOutAll signs every browser out.
func (c *Client) SignOutAll(ctx context.Context) error {
	return c.act(ctx, remove("/api/sign-ins"))
}
