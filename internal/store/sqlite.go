package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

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

// A file is a SQLite database.
type file struct {
	db   *DB
	path string
	pool *sql.DB
	// conn is the writer's.
	conn          *sql.Conn
	reads, writes statements
	// raw opens it for reading, once. It stays open, since to close any handle would drop all of SQLite's locks.
	raw     func() (*os.File, error)
	opened  *os.File
	warming sync.WaitGroup
}

// Open opens the SQLite database at path, creating or migrating it as needed.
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

	f := &file{path: path, pool: pool, reads: statements{on: pool}}
	f.db = newDB(f)
	f.raw = sync.OnceValues(func() (_ *os.File, err error) {
		f.opened, err = os.Open(path)
		return f.opened, err
	})
	if err = f.migrate(ctx, precautions); err == nil {
		f.conn, err = pool.Conn(ctx)
	}
	if f.writes.on = f.conn; err != nil {
		return nil, errors.Join(f.explain(err), pool.Close())
	}
	f.warming.Go(func() { _ = pool.Ping() }) // A reader learns the schema while the rest of Keel is assembled. A query will tell of a failure.
	return f.db, nil
}

func (f *file) String() string { return f.path }

func (f *file) close() error {
	f.warming.Wait()
	for _, statement := range f.writes.prepared.Range {
		_ = statement.(*sql.Stmt).Close() // It repeats only its last execution's error.
	}
	defer f.opened.Close() // It may be nil.
	return errors.Join(f.conn.Close(), f.pool.Close())
}

// Check reads every page of every table. It names each, or SQLite would also build the search index anew to compare it.
func (f *file) Check(ctx context.Context) error {
	verdict, damaged, err := One(ctx, f.db, Column[string], `SELECT quick_check FROM sqlite_schema CROSS JOIN pragma_quick_check(name)
		WHERE type = 'table' AND rootpage > 0 AND quick_check <> 'ok'`)
	if damaged {
		return f.explain(errors.New(verdict))
	}
	return err
}

func (f *file) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE):
		return DiskFull(f.path)
	default:
		return unusable(f, err)
	}
}

func unusable(b backend, cause error) error {
	return lang.Errorf("The database %s cannot be used: %w", b, cause)
}

func (f *file) query(ctx context.Context, query string, args []any, visit func(Row) (more bool, err error)) error {
	statement, err := f.reads.prepare(query)
	if err != nil {
		return err
	}
	// A context that can end costs each query two goroutines, and every query is paged.
	rows, err := statement.QueryContext(context.WithoutCancel(ctx), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return cmp.Or(visitAll(rows, visit), rows.Err())
}

func (f *file) begin() (transaction, error) { return &f.writes, f.writes.exec(`BEGIN IMMEDIATE`, nil) }

// statements prepares each query once. Those of the writer's connection are its transaction.
type statements struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	prepared sync.Map
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := s.prepared.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := s.on.PrepareContext(context.Background(), query)
	if err == nil {
		s.prepared.Store(query, statement)
	}
	return statement, err
}

func (s *statements) exec(query string, args []any) error {
	_, err := s.count(query, args)
	return err
}

func (s *statements) count(query string, args []any) (int64, error) {
	statement, err := s.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s *statements) scan(values []any, query string, args []any) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	return statement.QueryRow(args...).Scan(values...)
}

func (s *statements) commit() error { return s.exec(`COMMIT`, nil) }
func (s *statements) rollBack()     { _ = s.exec(`ROLLBACK`, nil) } // It fails only if SQLite has rolled back already.
