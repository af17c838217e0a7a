//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"keel/internal/document/sample"
	"keel/internal/fakemodel"
)

// A shelf is a kind of document, at its full size.
type shelf struct {
	name string
	size int
	make func(size int) []byte
	// mark is what a unit with some number says.
	mark string
}

// A volume is one document, in a service of its own.
type volume struct {
	session
	size int
}

// readDocuments compares reading a long document with reading one a tenth as long.
func readDocuments(ctx context.Context, l *lab) (rows []row, err error) {
	for _, s := range []shelf{{"rows", 100_000, sample.Ledger, "| Order %d |"}, {"pages", 500, sample.Book, "on page %d,"}} {
		volumes, err := each([]int{s.size, s.size / 10}, func(size int) (volume, error) { return s.open(ctx, l, size) })
		if err != nil {
			return nil, err
		}
		baseline := fmt.Sprint("of ", s.size/10)
		for _, end := range []string{"first", "last"} {
			figures, err := medians(plan{warmUp: 2, samples: 7}, volumes, func(v volume) (time.Duration, error) {
				return s.read(v, map[string]int{"first": 1, "last": v.size - 1}[end])
			})
			if err != nil {
				return nil, err
			}
			rows = append(rows, row{name: fmt.Sprintf("read the %s of %d %s", end, s.size, s.name), baseline: baseline, unit: "ms", figures: figures, target: ratioAtMost(12)})
		}
		figures, err := each(volumes, volume.peak)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{name: fmt.Sprintf("service's peak memory, %d %s", s.size, s.name), baseline: baseline, unit: "MiB", figures: figures, target: ratioAtMost(1.1)})
	}
	return rows, nil
}

func (s shelf) open(ctx context.Context, l *lab, size int) (volume, error) {
	a, err := l.serveKeel(ctx)
	if err == nil {
		err = os.WriteFile(filepath.Join(a.workspace, "document"), s.make(size), 0o600)
	}
	if err != nil {
		return volume{}, err
	}
	opened, err := a.newSession(ctx)
	return volume{opened, size}, err
}

func (s shelf) read(v volume, from int) (time.Duration, error) {
	took, text, err := v.step(fakemodel.Call("read", object{"path": "document", "offset": from}))
	if err == nil && !strings.Contains(text, fmt.Sprintf(s.mark, from+1)) {
		err = fmt.Errorf("read from %d gave %.200q", from, text)
	}
	return took, err
}

// peak is the most memory that the service itself has held, in MiB.
func (v volume) peak() (float64, error) {
	proc, err := procfs.NewProc(v.service.pid)
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	return float64(status.VmHWM) / (1 << 20), err
}
