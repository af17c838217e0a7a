package store

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"keel/internal/fault"
	"keel/internal/lang"
)

// migrations has SQLite's, and PostgreSQL's in a folder of their own. A test keeps the two schemas the same.
//
//go:embed migrations/*.sql postgres/*.sql
var migrations embed.FS

// Version returns that of the schema which this Keel writes.
func Version() int64 {
	scripts, _ := migrations.ReadDir("migrations") // They are embedded, and numbered.
	version, _ := goose.NumericComponent(scripts[len(scripts)-1].Name())
	return version
}

// A Precaution is taken before a database is migrated from some version, which is 0 for a new one. It can only read.
type Precaution func(db *DB, from int64) error

func (f *file) migrate(ctx context.Context, precautions []Precaution) error {
	return migrate(ctx, goose.DialectSQLite3, f.pool, "migrations", func(from int64) (err error) {
		for i := 0; i < len(precautions) && err == nil; i++ {
			err = precautions[i](f.db, from)
		}
		return err
	})
}

// migrateServer keeps out the other nodes that are starting. It adds nothing to a database that is another program's.
func migrateServer(ctx context.Context, config *pgx.ConnConfig) error {
	conn := stdlib.OpenDB(*config)
	defer conn.Close()
	conn.SetMaxOpenConns(1)
	if _, err := conn.ExecContext(ctx, `SELECT pg_advisory_lock(0, 1)`); err != nil {
		return err
	}
	var foreign bool
	err := conn.QueryRowContext(ctx, `SELECT to_regclass('cluster_volume') IS NULL
		AND EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename <> $1)`, goose.DefaultTablename).Scan(&foreign)
	if err != nil {
		return err
	} else if foreign {
		return fault.Invalid.Mark(lang.Errorf("it has another program's tables, so give Keel an empty one"))
	}
	return migrate(ctx, goose.DialectPostgres, conn, "postgres", func(int64) error { return nil })
}

func migrate(ctx context.Context, dialect goose.Dialect, db *sql.DB, folder string, before func(from int64) error) error {
	scripts, err := fs.Sub(migrations, folder)
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(dialect, db, scripts)
	if err != nil {
		return err
	}
	have, want, err := migrator.GetVersions(ctx)
	switch {
	case err != nil || have == want:
		return err
	case have > want:
		return lang.Errorf("a newer Keel wrote it, so upgrade Keel")
	}
	if err = before(have); err == nil {
		_, err = migrator.Up(ctx)
	}
	return err
}
