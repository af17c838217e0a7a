package store

import (
	"context"
	"embed"
	"io/fs"

	"github.com/pressly/goose/v3"

	"keel/internal/lang"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Version returns that of the schema which this Keel writes.
func Version() int64 {
	scripts, _ := migrations.ReadDir("migrations") // They are embedded, and numbered.
	version, _ := goose.NumericComponent(scripts[len(scripts)-1].Name())
	return version
}

// A Precaution is taken before a database is migrated from some version, which is 0 for a new one. It can only read.
type Precaution func(db *DB, from int64) error

func (db *DB) migrate(ctx context.Context, precautions []Precaution) error {
	scripts, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, db.pool, scripts)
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
	for _, take := range precautions {
		if err := take(db, have); err != nil {
			return err
		}
	}
	_, err = migrator.Up(ctx)
	return err
}
