//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"keel/internal/fakemodel"
)

// patterns match few lines, since Keel would stop early at many.
var patterns = []string{`ErrNoProgress`, `(?i)errnoprogress`, `func \w+Deadline\(`, `[a-z]{40}\d`}

// A search returns its time, and the lines that it found.
type search func(pattern string) (time.Duration, string, error)

// grepTree compares a step of Keel's with a whole process of ripgrep's.
func grepTree(ctx context.Context, l *lab) ([]row, error) {
	rg, ok := installed("rg")
	if !ok {
		return nil, nil
	}
	tree, err := goSource(ctx)
	if err != nil {
		return nil, err
	}
	a, err := l.serveKeel(ctx)
	if err != nil {
		return nil, err
	}
	say, err := openKeel(ctx, a, object{"dir": tree})
	if err != nil {
		return nil, err
	}
	grep := func(pattern string) (time.Duration, string, error) {
		return session{a, say}.step(fakemodel.Call("grep", object{"pattern": pattern}))
	}
	ripgrep := func(pattern string) (time.Duration, string, error) {
		cmd := exec.CommandContext(ctx, rg, "--no-config", "--hidden", "--line-number", pattern)
		cmd.Dir = tree
		began := time.Now()
		found, err := cmd.Output()
		return time.Since(began), string(found), err
	}
	return each(patterns, func(pattern string) (row, error) {
		figures, err := compareSearches(pattern, grep, ripgrep)
		return row{name: "grep `" + pattern + "`", baseline: "with ripgrep", unit: "ms", figures: figures, target: ratioAtMost(2)}, err
	})
}

// goSource returns the directory of Go's own source.
func goSource(ctx context.Context) (string, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	return filepath.Join(strings.TrimSpace(string(root)), "src"), err
}

// compareSearches returns the median times of searches that must find as many lines.
func compareSearches(pattern string, searches ...search) ([]float64, error) {
	want := 0
	return medians(plan{warmUp: 2, samples: 11}, searches, func(s search) (time.Duration, error) {
		took, found, err := s(pattern)
		got := 1 + strings.Count(strings.TrimSpace(found), "\n")
		if want = cmp.Or(want, got); err == nil && got != want {
			err = fmt.Errorf("%s matched %d lines in one search and %d in another", pattern, want, got)
		}
		return took, err
	})
}
