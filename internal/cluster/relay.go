package cluster

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/secret"
)

// A message is a request to the API, or its response.
type message struct {
	Method, URL string
	Status      int
	Headers     http.Header
	Bytes       []byte
}

// Relay has the holder of a duty answer some requests, whose work lives in its memory from one of them to the next.
// They must be small, and are known to be the owner's by now. The holder's vault redacts their problems.
func (d *Duty) Relay(api http.Handler, vault *secret.Vault, chosen func(*http.Request) bool) http.Handler {
	if d == nil {
		return api
	}
	serve := Route(d.node, "relay "+d.name, func(ctx context.Context, in *message) (*message, error) {
		r, err := http.NewRequestWithContext(endpoint.WithVault(ctx, vault), in.Method, in.URL, bytes.NewReader(in.Bytes))
		if err == nil {
			err = d.Here(ctx)
		}
		if err != nil {
			return nil, err
		}
		out := &message{Status: http.StatusOK, Headers: http.Header{}}
		r.Header.Set("Content-Type", "application/json")
		api.ServeHTTP(out, r)
		return out, nil
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !chosen(r) {
			api.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(io.LimitReader(r.Body, 1<<20)) // What is cut short is refused as that.
		out, err := serve(r.Context(), &message{Method: r.Method, URL: r.URL.RequestURI(), Bytes: body})
		if err != nil {
			endpoint.WriteProblem(w, r, endpoint.ProblemOf(err))
			return
		}
		maps.Copy(w.Header(), out.Headers)
		w.WriteHeader(out.Status)
		_, _ = w.Write(out.Bytes) // Its reader has left.
	})
}

func (m *message) Header() http.Header    { return m.Headers }
func (m *message) WriteHeader(status int) { m.Status = status }

func (m *message) Write(p []byte) (int, error) {
	m.Bytes = append(m.Bytes, p...)
	return len(p), nil
}
