// Package api is the HTTP way in to sessions and runs. It has no rules of its
// own: it turns requests into calls on the engine, and the journal into replies.
package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"keel/internal/endpoint"
	"keel/internal/lang"
)

// New returns the API that is made of the given routes. It asks for no token.
func New(version string, routes ...func(endpoint.API)) http.Handler {
	config := huma.DefaultConfig("Keel", version)
	config.OpenAPIPath, config.DocsPath, config.SchemasPath = "/api/openapi", "", ""
	config.CreateHooks, config.Transformers = nil, []huma.Transformer{endpoint.Plain}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}

	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		detail := lang.T("There is no route %s %.200s; /api/openapi.json lists them.", r.Method, r.URL.Path)
		endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusNotFound, detail))
	})
	api := humago.New(mux, config)
	api.UseMiddleware(refuseOversized)
	for _, add := range routes {
		add(api)
	}
	return mux
}

// refuseOversized answers a body that declares itself too large without reading it.
func refuseOversized(ctx huma.Context, next func(huma.Context)) {
	limit := ctx.Operation().MaxBodyBytes
	if size, _ := strconv.ParseInt(ctx.Header("Content-Length"), 10, 64); size <= limit || limit == 0 {
		next(ctx)
		return
	}
	r, w := humago.Unwrap(ctx)
	endpoint.WriteProblem(w, r, endpoint.ProblemOf(endpoint.TooLarge(limit)))
}

// RequireToken refuses every request but the health check that lacks the token.
func RequireToken(token string, next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(given))
		if r.URL.Path == "/healthz" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		detail := lang.T("The token is missing or wrong; send \"Authorization: Bearer TOKEN\" with the one that `keel token` prints.")
		endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusUnauthorized, detail))
	})
}
