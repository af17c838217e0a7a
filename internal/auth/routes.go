package auth

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
)

// A SignIn is how a request was let in.
type SignIn struct {
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"When the cookie ends. Absent if the request did not use one."`
}

type signedOut struct {
	Cookie []http.Cookie `header:"Set-Cookie"`
}

// Routes adds links and signing out to the API, and describes the ways in.
func (d *Door) Routes(api *endpoint.API) {
	api.Describe(func(description *huma.OpenAPI) {
		description.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
			"token":  {Type: "http", Scheme: "bearer"},
			"cookie": {Type: "apiKey", In: "cookie", Name: "keel_7420", Description: "Set by a sign-in link. The name ends with the port."},
		}
		description.Security = []map[string][]string{{"token": {}}, {"cookie": {}}}
	})

	endpoint.JSON(api, "POST /api/sign-in/links", "Make a link that signs one browser in", func(context.Context, *struct{}) (Link, error) {
		g := d.guard.Load()
		if g == nil {
			return Link{}, fault.Conflict.Mark(lang.Errorf("Keel is not listening; start `keel serve`, which prints a link."))
		}
		return g.Link(), nil
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "GET /api/sign-in", "Check that this browser is signed in", func(ctx context.Context, _ *struct{}) (s SignIn, _ error) {
		if b, ok := ctx.Value(browserKey{}).(browser); ok {
			s.ExpiresAt = b.pass.expires
		}
		return s, nil
	})
	endpoint.Raw(api, "DELETE /api/sign-in", "Sign this browser out", func(ctx context.Context, _ *struct{}) (*signedOut, error) {
		b, ok := ctx.Value(browserKey{}).(browser)
		if !ok {
			return nil, fault.Conflict.Mark(lang.Errorf("This request used no cookie; DELETE /api/sign-ins signs every browser out."))
		}
		b.cookie.MaxAge = -1
		return &signedOut{[]http.Cookie{b.cookie}}, d.guard.Load().signIns.end(b.pass)
	})
	endpoint.Action(api, "DELETE /api/sign-ins", "Sign every browser out, and end every link", func(context.Context, *struct{}) error {
		return d.signOutAll()
	})
}
