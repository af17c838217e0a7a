// Package api is the HTTP way in to sessions and runs. It has no rules of its
// own: it turns requests into calls on the engine, and the journal into replies.
package api

import (
	"net/http"
	"strconv"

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
