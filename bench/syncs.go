//go:build linux

package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// syncCall matches the start of a call in a trace, and the file that it syncs.
var syncCall = regexp.MustCompile(`(?m)^\d+ +\w+\((?:\d+<([^>]*)>)?`)

// turnSyncs runs the services under strace, which would spoil any timing.
func turnSyncs(ctx context.Context, l *lab) ([]row, error) {
	strace, ok := installed("strace")
	if !ok {
		return nil, nil
	}
	agents, err := l.installAll(ctx)
	if err != nil {
		return nil, err
	}
	sessions, err := each(agents, func(a *agent) (session, error) {
		a.tracer = []string{strace, "-f", "-y", "-o", a.trace(), "-e", "trace=fsync,fdatasync,sync_file_range,syncfs,sync,msync"}
		return a.startSession(ctx)
	})
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, r := range []struct {
		row
		count func(files []string) int
	}{
		{row{name: "syncs per turn, checkpoints aside", target: atMost(2)}, withoutCheckpoints},
		{row{name: "syncs per turn, all"}, func(files []string) int { return len(files) }},
	} {
		r.figures, err = growth(plan{warmUp: 5, samples: 100}, sessions, session.plainTurn, func(s session) (float64, error) {
			files, err := s.synced()
			return float64(r.count(files)), err
		})
		if err != nil {
			return nil, err
		}
		rows = append(rows, r.row)
	}
	return rows, nil
}

func (a *agent) trace() string { return filepath.Join(a.home, "trace") }

// synced returns the file of each sync so far, in order.
func (a *agent) synced() (files []string, err error) {
	trace, err := os.ReadFile(a.trace())
	for _, call := range syncCall.FindAllSubmatch(trace, -1) {
		files = append(files, string(call[1]))
	}
	return files, err
}

// withoutCheckpoints counts the syncs that are no part of SQLite's checkpoints.
// Those take three: of the log, of the database, and of the log as it restarts.
func withoutCheckpoints(files []string) (n int) {
	for i, file := range files {
		isDatabase := i > 0 && files[i-1] == file+"-wal"
		besideDatabase := slices.ContainsFunc(files[max(0, i-1):min(len(files), i+2)], func(other string) bool { return other+"-wal" == file })
		if !isDatabase && !besideDatabase {
			n++
		}
	}
	return n
}
