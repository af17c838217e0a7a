//go:build linux

package soak

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// gauges are what must stay flat. Each is judged by a quantile of its samples, and may rise by a part for chance.
// The heap's lowest samples are those just after a collection, and so say what is alive.
var gauges = []struct {
	name            string
	quantile, slack float64
}{
	{"go_goroutines", 0.5, 0.2},
	{"process_open_fds", 0.5, 0.2},
	{"processes", 0.5, 0.2},
	{"go_memstats_heap_alloc_bytes", 0.02, 0.1},
	{"process_resident_memory_anon_bytes", 0.5, 0.15},
}

// watchGrowth samples Keel each second, and compares the last quarter of its time with the second. The first fills its caches.
func (s *soak) watchGrowth() {
	samples := map[string][]float64{}
	for began := time.Now(); time.Since(began) < *length; time.Sleep(time.Second) {
		samples["processes"] = append(samples["processes"], float64(len(s.children())))
		for line := range strings.Lines(s.server.Load().Do("GET /metrics", nil).Body) {
			name, figure, _ := strings.Cut(strings.TrimSpace(line), " ")
			if value, err := strconv.ParseFloat(figure, 64); err == nil {
				samples[name] = append(samples[name], value)
			}
		}
	}
	for _, g := range gauges {
		all := samples[g.name]
		if len(all) < 4 {
			s.Errorf("there are %d samples of %s", len(all), g.name)
			continue
		}
		var quarters [4]float64
		for i := range quarters {
			part := slices.Sorted(slices.Values(all[i*len(all)/4 : (i+1)*len(all)/4]))
			quarters[i] = part[int(g.quantile*float64(len(part)))]
		}
		if s.Logf("%s by quarter: %.0f", g.name, quarters); quarters[3] > quarters[1]*(1+g.slack) {
			s.Errorf("%s has grown", g.name)
		}
	}
}
