//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"
)

var (
	homes          = flag.String("homes", "", "`directory` in which the row heavy keeps its data, so that it is filled only once")
	chosenFeatures = flag.String("features", "", "`pattern` that the lines of the row heavy must match")
)

// heavyUse times each feature through each interface, on a large data directory and on a small one.
func heavyUse(ctx context.Context, l *lab) (rows []row, err error) {
	chosen, err := regexp.Compile(*chosenFeatures)
	if err != nil {
		return nil, err
	}
	households, err := each([]size{heavy, light}, func(s size) (*household, error) { return moveIn(ctx, l, cmp.Or(*homes, l.scratch), s) })
	if err != nil {
		return nil, err
	}
	ways := []way{
		{"API", func(f feature) string { return f.api }, callRoute},
		{"CLI", func(f feature) string { return f.cli }, runCommand},
		{"chat", func(f feature) string { return f.chat }, sayInChat},
	}
	if chromium, ok := installed("chromium"); ok {
		open, quit := browse(ctx, chromium)
		defer quit()
		ways = append(ways, way{"page", func(f feature) string { return f.page }, open})
	}
	for _, f := range features {
		for _, w := range ways {
			name := f.name + ", " + w.name
			if w.line(f) == "" || !chosen.MatchString(name) {
				continue
			}
			figures, err := w.compare(ctx, f, households)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			rows = append(rows, row{name: name, baseline: "when small", unit: "ms", figures: figures})
			fmt.Fprintln(os.Stderr, rows[len(rows)-1].cells())
		}
	}
	return rows, nil
}

// A way is an interface through which features are used.
type way struct {
	name string
	line func(feature) string
	// use returns how long it took to get something that holds want.
	use func(ctx context.Context, h *household, line, want string) (time.Duration, error)
}

func (w way) compare(ctx context.Context, f feature, households []*household) ([]float64, error) {
	p := plan{warmUp: 1, samples: 7}
	if f.slow {
		p = plan{samples: 1}
	}
	return medians(p, households, func(h *household) (time.Duration, error) {
		if f.before != nil {
			if err := f.before(ctx, h); err != nil {
				return 0, err
			}
		}
		took, err := w.use(ctx, h, h.expand(w.line(f)), h.expand(f.want))
		if err == nil && f.after != nil {
			err = f.after(ctx, h)
		}
		return took, err
	})
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

func (h *household) expand(line string) string {
	return placeholder.ReplaceAllStringFunc(line, func(name string) string { return h.ids[strings.Trim(name, "{}")] })
}

// callRoute takes a line such as `POST /api/memories {"text": "x"}`.
func callRoute(ctx context.Context, h *household, line, want string) (time.Duration, error) {
	method, rest, _ := strings.Cut(line, " ")
	path, body, _ := strings.Cut(rest, " ")
	began := time.Now()
	response, err := sendKeel(ctx, h.agent, method, path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	defer response.Close()
	if want == "" {
		_, err = io.Copy(io.Discard, response)
		return time.Since(began), err
	}
	output, err := io.ReadAll(response)
	return time.Since(began), cmp.Or(err, holds(string(output), want))
}

func runCommand(ctx context.Context, h *household, line, want string) (time.Duration, error) {
	began := time.Now()
	output, err := h.run(ctx, strings.Fields(line)...)
	return time.Since(began), cmp.Or(err, holds(output, want))
}

func sayInChat(_ context.Context, h *household, line, want string) (time.Duration, error) {
	time.Sleep(chatPace / 2) // The other household takes the other half.
	began := time.Now()
	reply, err := h.chat(line)
	return time.Since(began), cmp.Or(err, holds(reply, want))
}

func holds(output, want string) error {
	if !strings.Contains(output, want) {
		return fmt.Errorf("%q is not in %.300q", want, output)
	}
	return nil
}

// The steps around features.

func stopService(_ context.Context, h *household) error {
	h.stop()
	return nil
}

func startService(ctx context.Context, h *household) error {
	_, err := h.start(ctx)
	return err
}

// newWords has each search be for something else: a word of some rank, and a Chinese one.
func newWords(_ context.Context, h *household) error {
	n := len(h.ids["searches"])
	h.ids["searches"] += "."
	h.ids["word"], h.ids["han"], h.ids["common"] = word(200+n), hanWord(100+n), word(len(commonest)+n%10)
	return nil
}

// spareSession imports one of the usual length, and waits until it can be found.
func spareSession(ctx context.Context, h *household) error {
	err := h.create(ctx, "spare", "/api/sessions/import", conversationOf(prose(uint64(time.Now().UnixNano())), 100, time.Hour))
	if err == nil {
		_, err = searchKeel(ctx, h.agent, word(vocabulary))
	}
	return err
}

func spareMemory(ctx context.Context, h *household) error {
	return h.create(ctx, "spare", "/api/memories", object{"text": sentences(uint64(time.Now().UnixNano()))()})
}

func removeBackup(_ context.Context, h *household) error {
	return os.Remove(h.expand("{home}/backup.zip"))
}

// moveHouse makes a backup, and points commands at an empty data directory.
func moveHouse(ctx context.Context, h *household) error {
	_, err := h.run(ctx, "backup", h.expand("{home}/backup.zip"))
	h.env = append(h.env, h.expand("KEEL_HOME={home}/restored"))
	return err
}

func moveBack(ctx context.Context, h *household) error {
	h.env = h.env[:len(h.env)-1]
	return errors.Join(removeBackup(ctx, h), os.RemoveAll(h.expand("{home}/restored")))
}
