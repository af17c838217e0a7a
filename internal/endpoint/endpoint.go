// Package endpoint is how a package adds routes to the HTTP API. Every route
// that goes through it is described in OpenAPI, has its input validated and
// bounded, and fails with an RFC 9457 problem.
package endpoint

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Limits on the size of a request's body.
const (
	MaxBody = 8 << 20
	// MaxUpload is for bodies that hold images.
	MaxUpload = 32 << 20
)

// An Option adjusts a route.
type Option func(*huma.Operation)

// Status sets the status of a success.
func Status(code int) Option { return func(op *huma.Operation) { op.DefaultStatus = code } }

// Upload raises a route's limit to [MaxUpload].
func Upload(op *huma.Operation) { op.MaxBodyBytes = MaxUpload }

// Paging is the query of every list.
type Paging struct {
	Cursor string `query:"cursor" doc:"The \"next\" of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

// ByID is the input of a route that needs only the {id} in its path.
type ByID struct {
	ID string `path:"id"`
}

type body[T any] struct{ Body T }

// JSON adds a route, such as "GET /api/things/{id}", that answers with JSON.
func JSON[In, Out any](api *API, route, summary string, handle func(context.Context, *In) (Out, error), options ...Option) {
	Raw(api, route, summary, func(ctx context.Context, in *In) (*body[Out], error) {
		out, err := handle(ctx, in)
		return &body[Out]{out}, err
	}, options...)
}

// Action adds a route that answers with no content.
func Action[In any](api *API, route, summary string, handle func(context.Context, *In) error) {
	Raw(api, route, summary, func(ctx context.Context, in *In) (*struct{}, error) { return nil, handle(ctx, in) })
}

// Raw adds a route whose output sets its own headers and body.
func Raw[In, Out any](api *API, route, summary string, handle func(context.Context, *In) (*Out, error), options ...Option) {
	api.add(route, func(api huma.API) {
		op := operation(route, summary)
		for _, option := range options {
			option(&op)
		}
		huma.Register(api, op, func(ctx context.Context, in *In) (*Out, error) {
			out, err := handle(ctx, in)
			if err != nil {
				return nil, ProblemOf(err)
			}
			return out, nil
		})
	})
}

func operation(route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	id := strings.ToLower(method) + strings.NewReplacer("/api/", "-", "/", "-", "{", "by-", "}", "").Replace(path)
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, MaxBodyBytes: MaxBody, BodyReadTimeout: 5 * time.Minute}
}

// Produces declares the body of a route that writes its own.
func Produces(mediaType string, schema *huma.Schema) Option {
	return func(op *huma.Operation) {
		op.Responses = map[string]*huma.Response{"200": {
			Description: http.StatusText(http.StatusOK),
			Content:     map[string]*huma.MediaType{mediaType: {Schema: schema}},
		}}
	}
}
