// Package store is Keel's database: SQLite, or PostgreSQL for a cluster. Once [DB.Write] returns
// nil, what it wrote survives a crash or a power cut. Writes take turns, on every node of a
// cluster too, and those that arrive together share one sync.
//
// Queries are written in SQL that both accept.
package store

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A DB is an open database.
type DB struct {
	backend
	writer writer
}

// A backend is one kind of database.
type backend interface {
	query(ctx context.Context, query string, args []any, visit func(Row) (more bool, err error)) error
	// begin starts a transaction, which no other overlaps. Only the writer calls it.
	begin() (transaction, error)
	// explain words a failure for the user.
	explain(error) error
	close() error

	// Check reports any damage that it can find.
	Check(context.Context) error
	// Scrub leaves as little as it can of what has been deleted.
	Scrub(context.Context) error
	// String says where it is, and holds no secret.
	String() string
}

// A transaction may put statements off until a result is needed, so a failure may be an earlier one's.
type transaction interface {
	exec(query string, args []any) error
	count(query string, args []any) (changed int64, _ error)
	// scan returns [sql.ErrNoRows] if there is none.
	scan(values []any, query string, args []any) error
	commit() error
	rollBack()
}

func newDB(b backend) *DB {
	db := &DB{backend: b}
	db.writer.begin, db.writer.freed.L = b.begin, &db.writer.mu
	return db
}

// Close waits for the write in progress and closes the database.
func (db *DB) Close() error { return db.writer.alone(db.close) }

// DiskFull returns the error for a file that there is no room to write.
func DiskFull(path string) error {
	return fault.Full.Mark(lang.Errorf("The disk that holds %s is full; free some space and try again.", filepath.Dir(path)))
}

// NewID returns an id that nothing else has.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }
