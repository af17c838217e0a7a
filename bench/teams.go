//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"keel/internal/fakemodel"
)

const (
	// staff is how many workers stream, each at about 50 words a second.
	staff    = 50
	wordTime = 20 * time.Millisecond
)

// teams compares a leader whose workers are all streaming with the same leader at rest, and then
// counts the goroutines that they hold while each waits for an answer.
func teams(ctx context.Context, l *lab) ([]row, error) {
	var streaming atomic.Int64
	workers := fakemodel.Start(fakemodel.Config{Script: func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "Ask.") {
			return fakemodel.Call("ask_user", object{"question": "Which?"})
		}
		streaming.Add(1)
		return fakemodel.Reply{Text: strings.Repeat("word ", int(5*time.Minute/wordTime)), Pace: wordTime}
	}})
	defer func() { _ = l.close(); workers.Close() }() // The lab says what went wrong when it is closed again.
	crews, err := each([]string{"Stream.", ""}, func(task string) (*crew, error) { return hire(ctx, l, workers.URL, task) })
	if err != nil {
		return nil, err
	}
	for streaming.Load() < staff && ctx.Err() == nil {
		time.Sleep(pace)
	}
	// Each side is measured with the other's workers on the same machine, so that only Keel's own load differs.
	turns, err := medians(forTurns, crews, func(c *crew) (time.Duration, error) { return c.plainTurn() })
	if err = errors.Join(err, crews[0].await(ctx, "running")); err != nil {
		return nil, err
	}
	held, err := crews[1].goroutinesOfWaiting(ctx)
	return []row{
		{name: fmt.Sprintf("leader's turn, %d workers streaming", staff), baseline: "idle", unit: "ms", figures: turns, target: ratioAtMost(3)},
		{name: "goroutines for each waiting worker", baseline: alone, figures: []float64{held}, target: atMost(0.1)},
	}, err
}

// A crew is a Keel with one project, and a conversation with its leader.
type crew struct {
	session
	project string
}

// hire gives a new leader its workers, whose role has a model of its own.
func hire(ctx context.Context, l *lab, modelURL, task string) (*crew, error) {
	a, err := l.install(ctx, l.products[0])
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(a.home, "project")
	config := "titles = false\n" + fmt.Sprintf(keelConfig, a.model.url) + fmt.Sprintf("[providers.workers]\nbase_url = %q\n", modelURL)
	err = errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "SLOTS.md"), []byte("## hand\nmodel: workers/m\n"), 0o600),
		os.WriteFile(filepath.Join(a.home, ".keel/config.toml"), []byte(config), 0o600))
	if err == nil {
		_, err = a.start(ctx)
	}
	var project struct {
		ID     string
		Leader string `json:"leader_session_id"`
	}
	if err == nil {
		err = callKeel(ctx, a, http.MethodPost, "/api/projects", object{"path": dir}, &project)
	}
	if err != nil {
		return nil, err
	}
	say, err := followKeel(ctx, a, project.Leader)
	c := &crew{session{a, say}, project.ID}
	for i := 0; i < staff && err == nil; i++ {
		_, err = c.take(fakemodel.Call("spawn_worker", object{"name": fmt.Sprint("w", i), "role": "hand", "task": task}))
	}
	return c, err
}

// await returns once every worker has a light.
func (c *crew) await(ctx context.Context, light string) error {
	type worker struct{ Light string }
	for ; ; time.Sleep(pace) {
		var team struct{ Workers []worker }
		err := callKeel(ctx, c.agent, http.MethodGet, "/api/projects/"+c.project+"/team", nil, &team)
		if err != nil || len(team.Workers) == staff && !slices.ContainsFunc(team.Workers, func(w worker) bool { return w.Light != light }) {
			return err
		}
	}
}

// goroutinesOfWaiting has each worker ask a question, and returns how many goroutines that adds for each.
func (c *crew) goroutinesOfWaiting(ctx context.Context) (float64, error) {
	before, err := c.goroutines(ctx)
	for i := 0; i < staff && err == nil; i++ {
		_, err = c.take(fakemodel.Call("message_worker", object{"worker": fmt.Sprint("w", i), "text": "Ask."}))
	}
	if err == nil {
		err = c.await(ctx, "needs_you")
	}
	after, unread := c.goroutines(ctx)
	return max(0, after-before) / staff, errors.Join(err, unread)
}

func (a *agent) goroutines(ctx context.Context) (n float64, err error) {
	body, err := requestKeel(ctx, a, http.MethodGet, "/metrics", nil)
	if err != nil {
		return 0, err
	}
	defer body.Close()
	for lines := bufio.NewScanner(body); lines.Scan(); {
		if _, err := fmt.Sscanf(lines.Text(), "go_goroutines %g", &n); err == nil {
			return n, nil
		}
	}
	return 0, errors.New("the metrics do not count goroutines")
}
