package endpoint

import (
	"net/http"
	"reflect"
	"strconv"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// An API serves the routes that were added to it. It asks for no token.
//
// Working out a route's schemas takes time and memory, and most routes are never
// called in a process's life. So each is set up by its first request, and the
// description of them all by the first request for that.
type API struct {
	mux     router
	version string
	// parts are all that the description is made from.
	parts []func(huma.API)
}

// New returns the API that is made of the given routes.
func New(version string, routes ...func(*API)) *API {
	api := &API{mux: router{}, version: version}
	for _, add := range routes {
		add(api)
	}
	api.serve("GET /api/openapi.json", "/api/openapi", api.parts...)
	return api
}

func (api *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { api.mux.ServeHTTP(w, r) }

// Handle adds a route whose form is some other party's, and so is not described.
func (api *API) Handle(route string, handler http.HandlerFunc) { api.mux.HandleFunc(route, handler) }

// Describe adds to the description what no route's types say.
func (api *API) Describe(add func(*huma.OpenAPI)) {
	api.parts = append(api.parts, func(whole huma.API) { add(whole.OpenAPI()) })
}

func (api *API) add(route string, register func(huma.API)) {
	api.parts = append(api.parts, register)
	api.serve(route, "", register)
}

// serve answers a route with a huma API of its own, which is made of some parts
// and may have a path that describes them.
func (api *API) serve(route, descriptionPath string, parts ...func(huma.API)) {
	handler := sync.OnceValue(func() http.Handler {
		config := huma.DefaultConfig("Keel", api.version)
		config.OpenAPIPath, config.DocsPath, config.SchemasPath = descriptionPath, "", ""
		config.CreateHooks, config.Transformers = nil, []huma.Transformer{plain}
		config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
		mux := http.NewServeMux()
		own := humago.New(mux, config)
		own.UseMiddleware(refuseOversized)
		for _, part := range parts {
			part(own)
		}
		return mux
	})
	api.mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) })
}

// schemaName lets a type take another name in the API, where all packages share one set of names.
func schemaName(t reflect.Type, hint string) string {
	if named, ok := reflect.TypeAssert[interface{ SchemaName() string }](reflect.Zero(t)); ok && t.Kind() == reflect.Struct {
		return named.SchemaName()
	}
	return huma.DefaultSchemaNamer(t, hint)
}

// refuseOversized answers a body that declares itself too large without reading it.
func refuseOversized(ctx huma.Context, next func(huma.Context)) {
	limit := ctx.Operation().MaxBodyBytes
	if size, _ := strconv.ParseInt(ctx.Header("Content-Length"), 10, 64); size <= limit || limit == 0 {
		next(ctx)
		return
	}
	r, w := humago.Unwrap(ctx)
	WriteProblem(w, r, ProblemOf(TooLarge(limit)))
}
