package store

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"keel/internal/store/pgtest"
)

func open(t *testing.T) *DB {
	t.Helper()
	db := openOn(t, pgtest.Wanted())
	if err := db.Write(func(tx *Tx) error { tx.Exec(`CREATE TABLE numbers (n INTEGER PRIMARY KEY)`); return nil }); err != nil {
		t.Fatal(err)
	}
	return db
}

func openOn(t *testing.T, server bool) (db *DB) {
	t.Helper()
	var err error
	if server {
		db, err = Connect(t.Context(), pgtest.Shared().Database(t), "test")
	} else {
		db, err = Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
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
	buggy := func(tx *Tx) error { panic(insert(refusal, 6)(tx)) }
	errs := together(db, insert(nil, 1), insert(refusal, 2), insert(nil, 3, 3, 4), buggy, insert(nil, 5))
	if errs[0] != nil || !errors.Is(errs[1], refusal) || errs[2] == nil || errs[3] == nil || errs[4] != nil {
		t.Errorf("the writes returned %v", errs)
	}
	if stored, err := All(t.Context(), db, Column[int], `SELECT n FROM numbers ORDER BY n`); err != nil || !slices.Equal(stored, []int{1, 5}) {
		t.Errorf("stored %v, %v", stored, err)
	}
}

func TestEveryCommitIsSynced(t *testing.T) {
	synced, query := false, `SELECT journal_mode = 'wal' AND synchronous = 2 FROM pragma_journal_mode, pragma_synchronous`
	if pgtest.Wanted() {
		query = `SELECT current_setting('synchronous_commit') = 'on'`
	}
	if err := open(t).Write(func(tx *Tx) error { tx.Get(&synced, query); return nil }); err != nil || !synced {
		t.Errorf("the writer does not wait for the disk: %v", err)
	}
}

func TestBothDatabasesHaveTheSameColumnsAndIndexes(t *testing.T) {
	if !pgtest.Wanted() {
		t.Skip("it needs KEEL_TEST_POSTGRES")
	}
	list := func(server bool, query string) []string {
		names, err := All(t.Context(), openOn(t, server), Column[string], query)
		if slices.Sort(names); err != nil {
			t.Fatal(err)
		}
		return slices.DeleteFunc(names, func(name string) bool {
			prefix, _, _ := strings.Cut(name, "_")
			return slices.Contains([]string{"sqlite", "goose", "cluster"}, prefix) || strings.HasPrefix(name, "search_terms")
		})
	}
	file := list(false, `SELECT m.name || '.' || c.name FROM sqlite_master m, pragma_table_info(m.name) c UNION SELECT name FROM sqlite_master WHERE type = 'index'`)
	server := list(true, `SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = 'public'
		UNION SELECT indexname FROM pg_indexes WHERE schemaname = 'public' AND indexdef NOT LIKE 'CREATE UNIQUE%'`)
	if !slices.Equal(file, server) {
		t.Errorf("SQLite has\n%q\nand PostgreSQL\n%q", file, server)
	}
}

func TestACheckFindsADamagedPage(t *testing.T) {
	db := openOn(t, false)
	if err := db.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"sessions_by_family", "memories"} {
		db := openOn(t, false)
		if err := db.Exec(`UPDATE sqlite_dbpage SET data = zeroblob(length(data)) WHERE pgno = (SELECT rootpage FROM sqlite_schema WHERE name = $1)`, name); err != nil {
			t.Fatal(err)
		}
		if db.Check(t.Context()) == nil {
			t.Errorf("damage to %s was not found", name)
		}
	}
}
