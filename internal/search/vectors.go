package search

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"keel/internal/cluster"
	"keel/internal/doctor"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

const (
	// queryPatience is how long a search waits for the endpoint, before it goes by words alone.
	queryPatience = 3 * time.Second
	// shunFor is how long an endpoint that has failed is left alone.
	shunFor = 30 * time.Second
	// compared is how many vectors a search reads, from the latest sessions back.
	compared = 100_000
	// nearest is how many of them it keeps, and unrelated is the cosine below which it keeps none.
	nearest   = 50
	unrelated = 0.25
)

// vectors is the state of the work with the embeddings endpoint.
type vectors struct {
	// embedding is held by the one who embeds messages.
	embedding cluster.Mutex
	failed    atomic.Pointer[failure]
}

type failure struct {
	model string
	at    time.Time
}

// usable reports whether a model is configured, and has not just failed.
func (v *vectors) usable(model string) bool {
	latest := v.failed.Load()
	return model != "" && (latest == nil || latest.model != model || time.Since(latest.at) > shunFor)
}

// errEndpoint stands for a failure that has been logged, and that no search fails by.
var errEndpoint = errors.New("the embeddings endpoint failed")

// probe is a text that any working endpoint takes.
const probe = "ping"

// embed returns the packed vectors of some texts. That of a text which the endpoint refuses is empty.
func (x *Index) embed(ctx context.Context, model string, patience time.Duration, texts ...string) ([][]byte, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	floats, err := x.embedAcceptable(limited, model, texts)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		if x.vectors.failed.Swap(&failure{model, time.Now()}) == nil {
			slog.Warn("search goes by words alone until the embeddings endpoint answers", "model", model, "error", err)
		}
		return nil, errEndpoint
	}
	x.vectors.failed.Store(nil)
	packed := make([][]byte, len(floats))
	for i, vector := range floats {
		packed[i] = pack(vector)
	}
	return packed, nil
}

// embedAcceptable keeps a text that is refused, as by a content filter, from holding up all the others for good.
func (x *Index) embedAcceptable(ctx context.Context, name string, texts []string) ([][]float32, error) {
	floats, err := x.Embed(ctx, name, texts)
	refusal, ok := errors.AsType[*model.Error](err)
	if !ok || !slices.Contains([]model.Class{model.ClassOverflow, model.ClassRejected, model.ClassInvalid}, refusal.Class) {
		return floats, err
	}
	if _, err := x.Embed(ctx, name, []string{probe}); err != nil || len(texts) == 1 {
		return [][]float32{nil}, err
	}
	floats = nil
	for one := range slices.Chunk(texts, 1) {
		vector, err := x.embedAcceptable(ctx, name, one)
		if err != nil {
			return nil, err
		}
		floats = append(floats, vector...)
	}
	return floats, nil
}

// pack keeps a vector's direction in a byte for each dimension.
func pack(vector []float32) []byte {
	largest := float32(math.SmallestNonzeroFloat32)
	for _, value := range vector {
		largest = max(largest, value, -value)
	}
	packed := make([]byte, len(vector))
	for i, value := range vector {
		packed[i] = byte(int8(math.Round(float64(value / largest * math.MaxInt8))))
	}
	return packed
}

func cosine(a, b []byte) float64 {
	if len(a) != len(b) {
		return 0
	}
	var ab, aa, bb int
	for i := range a {
		p, q := int(int8(a[i])), int(int8(b[i]))
		ab, aa, bb = ab+p*q, aa+p*p, bb+q*q
	}
	return float64(ab) / max(1, math.Sqrt(float64(aa)*float64(bb)))
}

// similar returns the places of the messages that are closest to a text in meaning,
// best first. Without a working endpoint there are none.
func (x *Index) similar(ctx context.Context, text string, only filter) ([]place, error) {
	model := x.Model()
	if !x.vectors.usable(model) {
		return nil, nil
	}
	asked, err := x.embed(ctx, model, queryPatience, excerpt(text, 0, embeddedBytes))
	if err == nil {
		err = x.embedSome(ctx, model)
	}
	if err != nil {
		return nil, unlessEndpoint(err)
	}

	var (
		best        []candidate
		sum, number float64
	)
	for c, err := range store.Each(ctx, x.DB, func(row store.Row) (candidate, error) {
		var e entry
		var vector sql.RawBytes
		err := row.Scan(&e, &vector)
		return candidate{e.place(), cosine(asked[0], vector)}, err
	}, `SELECT v.id, vector FROM search_vectors v CROSS JOIN search_entries e`+filtered+
		` AND e.id = v.id AND (SELECT model FROM search_state) = $10 ORDER BY v.id DESC LIMIT $11`, append(only.arguments(), model, compared)...) {
		if err != nil {
			return nil, err
		}
		sum, number = sum+c.score, number+1
		if i, _ := slices.BinarySearchFunc(best, c, better); i < nearest {
			best = slices.Insert(best[:min(len(best), nearest-1)], i, c)
		}
	}
	var places []place
	for _, c := range best {
		if c.score >= max(unrelated, sum/number) { // Some models find everything rather alike.
			places = append(places, c.place)
		}
	}
	return places, nil
}

func unlessEndpoint(err error) error {
	if errors.Is(err, errEndpoint) {
		return nil
	}
	return err
}

// Examine tries the embeddings endpoint, if there is one.
func (x *Index) Examine(ctx context.Context) []doctor.Check {
	model := x.Model()
	if model == "" {
		return nil
	}
	check := doctor.Check{Name: "embeddings", OK: true, Warning: true}
	limited, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	if _, err := x.Embed(limited, model, []string{probe}); limited.Err() != nil {
		check.Detail = lang.T("%s did not answer in %s, so search goes by words alone; check that its server is healthy.", model, queryPatience)
	} else if err != nil {
		check.Detail = lang.T("%s fails, so search goes by words alone. %v", model, err)
	} else {
		x.vectors.failed.Store(nil)
		check.Warning, check.Detail = false, lang.T("%s answers.", model)
	}
	return []doctor.Check{check}
}
