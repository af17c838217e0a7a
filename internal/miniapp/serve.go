package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/miniapp/bundle"
	"keel/internal/miniapp/runner"
	"keel/internal/miniapp/sdk"
)

// pagePolicy gives a page an origin of its own, even outside its frame, and no way to the network.
const pagePolicy = "sandbox allow-scripts allow-forms allow-modals; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; " +
	"img-src data: blob:; media-src data: blob:; font-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"

// preamble is what every page starts with. It is built for the first.
var preamble memo[string]

func (r *Registry) servePage(w http.ResponseWriter, request *http.Request) error {
	ctx := request.Context()
	a, err := r.find(request.PathValue("id"))
	if err != nil {
		return err
	}
	s := a.state.Load()
	if err := s.usable(a.id); err != nil {
		return err
	} else if s.Manifest.Page == "" {
		return fault.NotFound.Mark(lang.Errorf("The extension %s has no page.", a.id))
	}
	code, err := a.code(ctx, s.Digest)
	head, unbuilt := preamble.get(func() (string, error) {
		files := embedded(sdk.Page)
		bridge, err := bundle.Build(ctx, bundle.Order{Files: files, Script: "page.ts"})
		return fmt.Sprintf(`<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width"><style>@layer keel {%s}</style><script>%s</script>`,
			files["page.css"], bridge.Script), err
	})
	if err := cmp.Or(err, unbuilt); err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-DNS-Prefetch-Control", "off")
	header.Set("X-Frame-Options", "SAMEORIGIN")
	_, _ = io.WriteString(w, head+code.Page) // The client has gone.
	return nil
}

// routeErrand hands a handler no header but the type, so it never sees a cookie or a token.
func routeErrand(method string, address *url.URL, mediaType string, body []byte) errand {
	segments, query := []string{}, map[string]string{}
	for segment := range strings.FieldsFuncSeq(address.EscapedPath(), func(r rune) bool { return r == '/' }) {
		plain, _ := url.PathUnescape(segment) // It has just been escaped.
		segments = append(segments, plain)
	}
	for name, values := range address.Query() {
		query[name] = values[0]
	}
	request := map[string]any{"method": method, "path": address.Path, "segments": segments, "query": query, "type": mediaType, "body": body}
	return errand{handler: "routes", arguments: []any{request}}
}

// An answer is a route's.
type answer struct {
	Status int
	payload
}

func answerIn(outcome runner.Outcome) (a answer, err error) {
	if err = json.Unmarshal(outcome.Value, &a); err != nil || a.Status < 200 || a.Status > 599 {
		err = &runner.Thrown{Message: "reply needs a status from 200 to 599, and a type that is a string"}
	}
	return a, err
}

func (r *Registry) serveRoute(w http.ResponseWriter, request *http.Request) error {
	a, err := r.find(request.PathValue("id"))
	if err != nil {
		return err
	} else if request.ContentLength > runner.MaxValue {
		return endpoint.TooLarge(runner.MaxValue)
	}
	body, err := io.ReadAll(io.LimitReader(request.Body, runner.MaxValue+1))
	if err != nil || len(body) > runner.MaxValue {
		return cmp.Or(fault.Invalid.Mark(err), endpoint.TooLarge(runner.MaxValue))
	}
	address, prefix := *request.URL, "/api/apps/"+a.id+"/http"
	address.Path, address.RawPath = strings.TrimPrefix(address.Path, prefix), strings.TrimPrefix(address.RawPath, prefix)
	got, err := a.serve(request.Context(), routeErrand(request.Method, &address, request.Header.Get("Content-Type"), body))
	if err != nil {
		return err
	}
	answer, err := answerIn(got.Outcome)
	if err != nil {
		return a.problemOf(err)
	}
	// It is served from Keel's own origin, so it must never run as a page.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; frame-ancestors 'none'")
	w.Header().Set("Content-Type", cmp.Or(answer.Type, "application/octet-stream"))
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.bytes()) // The client has gone.
	return nil
}

// serve runs an errand to its end, even if its client leaves.
func (a *app) serve(ctx context.Context, e errand) (result, error) {
	if a.state.Load().Manifest.Server == "" {
		return result{}, fault.NotFound.Mark(lang.Errorf("The app %s has no server.", a.id))
	}
	got, err := a.call(context.WithoutCancel(ctx), e)
	return got, a.problemOf(err)
}

func (a *app) problemOf(err error) error {
	if thrown, ok := errors.AsType[*runner.Thrown](err); ok {
		return endpoint.Problem(cmp.Or(thrown.Status, http.StatusInternalServerError), failure(a.id, thrown).Error())
	}
	return err
}

// failure returns a handler's error as a person is to hear of it.
func failure(id string, thrown *runner.Thrown) error {
	if thrown.Status != 0 {
		return thrown
	}
	return lang.Errorf("The app %s failed: %w", id, thrown)
}
