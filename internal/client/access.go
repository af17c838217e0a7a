package client

import (
	"context"
	"net/http"
	"net/url"

	"keel/internal/auth"
	"keel/internal/setup"
	"keel/internal/store"
)

func secretPath(name string) string { return "/api/secrets/" + url.PathEscape(name) }

// Secrets lists the names of the secrets.
func (c *Client) Secrets(ctx context.Context, cursor string, limit int) (store.Page[setup.Secret], error) {
	return call[store.Page[setup.Secret]](ctx, c, get("/api/secrets?"+page(cursor, limit).Encode()))
}

// SetSecret saves a secret.
func (c *Client) SetSecret(ctx context.Context, name, value string) error {
	_, err := call[struct{}](ctx, c, request{method: http.MethodPut, path: secretPath(name), body: setup.SecretValue{Value: value}})
	return err
}

// RemoveSecret removes a secret.
func (c *Client) RemoveSecret(ctx context.Context, name string) error {
	_, err := call[struct{}](ctx, c, request{method: http.MethodDelete, path: secretPath(name)})
	return err
}

// Link makes a link that signs one browser in.
func (c *Client) Link(ctx context.Context) (auth.Link, error) {
	return call[auth.Link](ctx, c, post("/api/sign-in/links", nil))
}

// SignOutAll signs every browser out.
func (c *Client) SignOutAll(ctx context.Context) error {
	_, err := call[struct{}](ctx, c, request{method: http.MethodDelete, path: "/api/sign-ins"})
	return err
}
