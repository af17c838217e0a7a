package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/fault"
)

// Health says that turns can run.
type Health struct {
	Status  string `json:"status" enum:"ok"`
	Version string `json:"version"`
}

// HealthRoute returns the route of the health check, which needs no token.
func HealthRoute(e *engine.Engine, version string) func(*endpoint.API) {
	return func(api *endpoint.API) {
		endpoint.JSON(api, "GET /healthz", "Check that a turn could run and be recorded", func(ctx context.Context, _ *struct{}) (Health, error) {
			return Health{"ok", version}, fault.Unavailable.Mark(e.Check(ctx))
		}, func(op *huma.Operation) { op.Security = []map[string][]string{{}} })
	}
}
