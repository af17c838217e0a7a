// Package store is Keel's database. Once [DB.Write] returns nil, what it wrote
// survives a crash or a power cut. Writes that arrive together share one sync.
//
// Queries are written in SQL that SQLite and PostgreSQL both accept.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"keel/internal/fault"
	"keel/internal/lang"
)

// connections caps the pool, since each holds the schema and a page cache. One is the writer's.
const connections = 4

var pragmas = []string{
	"busy_timeout(5000)",
	"cache_size(24)",   // The system caches the file already, and memory that SQLite has once used is never given back.
	"cache_spill(500)", // A large transaction may have more.
	"foreign_keys(ON)",
	"journal_mode(WAL)",
	"synchronous(FULL)",
	"secure_delete(ON)",
	"temp_store(MEMORY)",      // Nothing of Keel's may land outside its directory.
	"wal_autocheckpoint(200)", // Syncing a log that is reused is cheaper than syncing one that grows.
	"journal_size_limit(16777216)",
}

// A DB is an open database.
type DB struct {
	path   string
	pool   *sql.DB
	reads  statements
	writer *writer
}

// Open opens the database at path, creating or migrating it as needed.
func Open(ctx context.Context, path string, precautions ...Precaution) (*DB, error) {
	// SQLite would let everybody read a new file, and gives its log the same mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	_, _ = sqlite.Fdatasync(true) // As durable, and cheaper; where it is missing, fsync stays.
	if err := teachLower(); err != nil {
		return nil, err
	}
	source := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: url.Values{"_pragma": pragmas}.Encode()}
	pool, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	// At a start every feature looks for its work at once, and a connection that is opened stays. They can share one.
	pool.SetMaxOpenConns(2)
	time.AfterFunc(time.Second, func() {
		pool.SetMaxOpenConns(connections)
		pool.SetMaxIdleConns(connections)
	})

	db := &DB{path: path, pool: pool, reads: statements{on: pool}}
	if err = db.migrate(ctx, precautions); err == nil {
		db.writer, err = newWriter(ctx, pool)
	}
	if err != nil {
		return nil, errors.Join(db.explain(err), pool.Close())
	}
	return db, nil
}

// Close waits for the write in progress and closes the database.
func (db *DB) Close() error {
	return errors.Join(db.writer.close(), db.pool.Close())
}

// Check reads the whole database, and reports any damage.
func (db *DB) Check(ctx context.Context) error {
	verdict, _, err := One(ctx, db, Column[string], `PRAGMA quick_check(1)`)
	if err == nil && verdict != "ok" {
		return db.explain(errors.New(verdict))
	}
	return err
}

// explain words a failure of the database for the user.
func (db *DB) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE):
		return DiskFull(db.path)
	default:
		return lang.Errorf("The database %s cannot be used: %w", db.path, err)
	}
}

// DiskFull returns the error for a file that there is no room to write.
func DiskFull(path string) error {
	return fault.Full.Mark(lang.Errorf("The disk that holds %s is full; free some space and try again.", filepath.Dir(path)))
}

// NewID returns an id that nothing else has.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }
