//go:build unix

// Package storetest opens a database for a test: SQLite, or with KEEL_TEST_POSTGRES set, PostgreSQL.
package storetest

import (
	"path/filepath"
	"testing"

	"keel/internal/store"
	"keel/internal/store/pgtest"
)

// Open returns an empty one, which the test must close.
func Open(t testing.TB) (db *store.DB) {
	t.Helper()
	var err error
	if pgtest.Wanted() {
		db, err = store.Connect(t.Context(), pgtest.Shared().Database(t)+"&pool_health_check_period=10000h", "test") // A test's clock may run for months.
	} else {
		db, err = store.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}
