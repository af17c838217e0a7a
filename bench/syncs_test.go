//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestOnlyCheckpointsAreSetAside(t *testing.T) {
	for files, want := range map[string]int{
		"db-wal db-wal":                  2,
		"db-wal db-wal db db-wal db-wal": 2,
		"db-wal blob blobs db-wal":       4,
		"a.jsonl a.tmp dir":              3,
	} {
		if got := withoutCheckpoints(strings.Fields(files)); got != want {
			t.Errorf("%s: counted %d syncs, want %d", files, got, want)
		}
	}
}
