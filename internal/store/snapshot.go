package store

import (
	"context"
	"io"
)

// Snapshot writes a copy of the database's file as it is at one moment, with all that its log holds. Writes go on meanwhile.
// It is for SQLite alone.
func (db *DB) Snapshot(ctx context.Context, w io.Writer) error {
	return db.query(ctx, `SELECT data FROM sqlite_dbpage`, nil, func(row Row) (bool, error) {
		page, err := Column[[]byte](row)
		if err == nil {
			_, err = w.Write(page)
		}
		return err == nil, err
	})
}
