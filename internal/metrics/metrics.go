// Package metrics counts what reaches the journal, for Prometheus.
package metrics

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/model"
)

// seconds are the buckets of durations, from a file read to a long command.
var seconds = []float64{0.01, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300}

// Metrics are the counts since the process started.
type Metrics struct{ set *metrics.Set }

// New returns metrics that start at zero.
func New() Metrics { return Metrics{metrics.NewSet()} }

// Observe counts an event.
func (m Metrics) Observe(event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Input:
		m.add("keel_inputs_total", 1)
	case journal.Reply:
		if body.Charge != nil { // No model was asked for one that is a fork's copy, imported, or Keel's own.
			m.time("keel_model_request_seconds", body.Took.Seconds())
			m.spend(body.Usage)
		}
	case journal.AsideDone:
		if body.Charge != nil {
			m.spend(body.Usage)
		}
	case journal.Failure:
		m.add(fmt.Sprintf("keel_model_failures_total{class=%q}", body.Class), 1)
	case journal.Receipt:
		m.time(fmt.Sprintf(`keel_call_seconds{failed="%t"}`, body.Failed), body.Took.Seconds())
	case journal.Ended:
		m.add(`keel_runs_total{status="`+string(body.Status)+`"}`, 1)
	}
}

func (m Metrics) spend(usage model.Usage) {
	m.add(`keel_tokens_total{kind="input"}`, usage.Input)
	m.add(`keel_tokens_total{kind="cache_read"}`, usage.CacheRead)
	m.add(`keel_tokens_total{kind="output"}`, usage.Output)
}

// Waited counts the time that a session has spent in a cluster's queue.
func (m Metrics) Waited(d time.Duration) { m.time("keel_queue_wait_seconds", d.Seconds()) }

func (m Metrics) add(name string, n int) { m.set.GetOrCreateCounter(name).Add(n) }

func (m Metrics) time(name string, took float64) {
	m.set.GetOrCreatePrometheusHistogramExt(name, seconds).Update(took)
}

// Gauge adds a figure that is read when the metrics are.
func (m Metrics) Gauge(name string, read func() int) {
	m.set.NewGauge(name, func() float64 { return float64(read()) })
}

// Routes adds the metrics to the API.
func (m Metrics) Routes(api *endpoint.API) {
	const mediaType = "text/plain; version=0.0.4"
	metrics.ExposeMetadata(true)
	endpoint.Raw(api, "GET /metrics", "Get metrics in Prometheus's text format", func(context.Context, *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(response huma.Context) {
			response.SetHeader("Content-Type", mediaType)
			response.SetStatus(http.StatusOK)
			m.set.WritePrometheus(response.BodyWriter())
			metrics.WriteProcessMetrics(response.BodyWriter())
			metrics.WriteFDMetrics(response.BodyWriter())
		}}, nil
	}, endpoint.Produces(mediaType, &huma.Schema{Type: "string"}))
}
