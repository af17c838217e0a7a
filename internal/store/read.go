package store

import (
	"context"
	"database/sql"
	"iter"
	"sync"
)

// A Row is the current row of a query.
type Row interface {
	Scan(columns ...any) error
}

// Column scans a row of one column.
func Column[T any](row Row) (T, error) {
	var value T
	return value, row.Scan(&value)
}

// Each yields a query's rows, and ends at the first error. It holds one of
// very few connections, so the loop's body must neither block nor query.
func Each[T any](ctx context.Context, db *DB, scan func(Row) (T, error), query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := db.query(ctx, query, args, func(row Row) (bool, error) {
			value, err := scan(row)
			return err == nil && yield(value, nil), err
		})
		if err != nil {
			var none T
			yield(none, db.explain(err))
		}
	}
}

// All returns a query's rows.
func All[T any](ctx context.Context, db *DB, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	values := []T{}
	for value, err := range Each(ctx, db, scan, query, args...) {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// One returns a query's first row, if it has any.
func One[T any](ctx context.Context, db *DB, scan func(Row) (T, error), query string, args ...any) (value T, found bool, err error) {
	for value, err := range Each(ctx, db, scan, query, args...) {
		return value, err == nil, err
	}
	return value, false, nil
}

func (db *DB) query(ctx context.Context, query string, args []any, visit func(Row) (more bool, err error)) error {
	statement, err := db.reads.prepare(query)
	if err != nil {
		return err
	}
	// A context that can end costs each query two goroutines, and every query is paged.
	rows, err := statement.QueryContext(context.WithoutCancel(ctx), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if more, err := visit(rows); !more {
			return err
		}
	}
	return rows.Err()
}

// statements prepares each query once.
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

func (s *statements) close() {
	for _, statement := range s.prepared.Range {
		_ = statement.(*sql.Stmt).Close() // It repeats only its last execution's error.
	}
}
