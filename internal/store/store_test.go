package store

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func open(t *testing.T) *DB {
	t.Helper()
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.pool.Exec(`CREATE TABLE numbers (n INTEGER PRIMARY KEY)`); err != nil {
		t.Fatal(err)
	}
	return db
}

// together makes changes wait behind another write, so that they form one group.
func together(db *DB, changes ...func(*Tx) error) []error {
	errs := make([]error, len(changes))
	var writers sync.WaitGroup
	_ = db.Write(func(*Tx) error {
		for i, change := range changes {
			writers.Go(func() { errs[i] = db.Write(change) })
		}
		for queued := 0; queued < len(changes); {
			db.writer.mu.Lock()
			queued = len(db.writer.queue)
			db.writer.mu.Unlock()
		}
		return nil
	})
	writers.Wait()
	return errs
}

func TestWritesThatWaitTogetherShareATransaction(t *testing.T) {
	db := open(t)
	transactions := map[*Tx]bool{}
	note := func(tx *Tx) error { transactions[tx] = true; return nil }
	if errs := together(db, note, note, note); errors.Join(errs...) != nil || len(transactions) != 1 {
		t.Errorf("three writes took %d transactions: %v", len(transactions), errs)
	}
}

func TestAFailedWriteLeavesNothingAndSparesItsGroup(t *testing.T) {
	db := open(t)
	refusal := errors.New("refused")
	insert := func(outcome error, numbers ...int) func(*Tx) error {
		return func(tx *Tx) error {
			for _, n := range numbers {
				tx.Exec(`INSERT INTO numbers VALUES ($1)`, n)
			}
			return outcome
		}
	}
	errs := together(db, insert(nil, 1), insert(refusal, 2), insert(nil, 3, 3, 4), insert(nil, 5))
	if errs[0] != nil || !errors.Is(errs[1], refusal) || errs[2] == nil || errs[3] != nil {
		t.Errorf("the writes returned %v", errs)
	}
	if stored, err := All(t.Context(), db, Column[int], `SELECT n FROM numbers`); err != nil || !slices.Equal(stored, []int{1, 5}) {
		t.Errorf("stored %v, %v", stored, err)
	}
}

func TestEveryCommitIsSynced(t *testing.T) {
	var (
		mode  string
		level int
	)
	err := open(t).Write(func(tx *Tx) error {
		tx.Get(&mode, `PRAGMA journal_mode`)
		tx.Get(&level, `PRAGMA synchronous`)
		return nil
	})
	if err != nil || mode != "wal" || level != 2 {
		t.Errorf("the writer is in mode %q at level %d: %v", mode, level, err)
	}
}
