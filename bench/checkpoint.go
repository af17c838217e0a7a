//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"keel/internal/fakemodel"
)

// checkpointTree compares a checkpoint of a copy of Go's source with git status there. A command
// in a project takes two, so one is half of what the step costs beyond the same step outside a project.
func checkpointTree(ctx context.Context, l *lab) ([]row, error) {
	program, ok := installed("git")
	if !ok {
		return nil, nil
	}
	source, err := goSource(ctx)
	if err != nil {
		return nil, err
	}
	a, err := l.serveKeel(ctx)
	if err != nil {
		return nil, err
	}
	tree := filepath.Join(a.home, "src")
	git := func(args ...string) (time.Duration, error) {
		cmd := exec.CommandContext(ctx, program, append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "-c", "core.looseCompression=0"}, args...)...)
		cmd.Dir, cmd.Env = tree, a.env
		began := time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("git %s: %w: %s", args[0], err, output)
		}
		return time.Since(began), nil
	}
	if err := os.CopyFS(tree, os.DirFS(source)); err != nil {
		return nil, err
	}
	if _, err := each([][]string{{"init"}, {"add", "."}, {"commit", "--quiet", "--message", "Import"}}, func(args []string) (time.Duration, error) { return git(args...) }); err != nil {
		return nil, err
	}

	// The first session is made before the tree is a project, and so takes no checkpoints.
	outside, err := openKeel(ctx, a, object{"dir": tree})
	if err == nil {
		err = callKeel(ctx, a, http.MethodPost, "/api/projects", object{"path": tree}, new(struct{}))
	}
	if err != nil {
		return nil, err
	}
	inside, err := openKeel(ctx, a, object{"dir": tree})
	if err != nil {
		return nil, err
	}
	step := func(say conversation, command string) side {
		return func() (time.Duration, error) {
			return session{a, say}.stepWith(fakemodel.Call("bash", object{"command": command + " && echo done"}), "done")
		}
	}
	first, err := step(inside, "true")()
	if err != nil {
		return nil, err
	}
	rows, err := each([][2]string{{"checkpoint, nothing changed", "true"}, {"checkpoint, one file changed", "echo >> fmt/print.go"}}, func(c [2]string) (row, error) {
		sides := []side{step(inside, c[1]), step(outside, c[1]), func() (time.Duration, error) { return git("status") }}
		times, err := medians(plan{warmUp: 3, samples: 21}, sides, side.take)
		if err != nil {
			return row{}, err
		}
		return row{name: c[0], baseline: "for git status", unit: "ms", figures: []float64{(times[0] - times[1]) / 2, times[2]}, target: ratioAtMost(2)}, nil
	})
	if err == nil { // A checkpoint that had been given up would be quick too.
		err = callKeel(ctx, a, http.MethodGet, "/api/undoable?dir="+tree, nil, new(struct{}))
	}
	return append(rows, row{name: "first command in a project", baseline: alone, unit: "ms", figures: []float64{milliseconds(first)}}), err
}
