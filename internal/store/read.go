package store

import (
	"context"
	"iter"
)

// A Row is the current row of a query.
type Row interface {
	Scan(columns ...any) error
}

// Column scans a row of one column.
func Column[T any](row Row) (T, error) {
	var value T
	err := row.Scan(&value)
	return value, err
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

type rows interface {
	Row
	Next() bool
}

func visitAll(rows rows, visit func(Row) (more bool, err error)) error {
	for rows.Next() {
		if more, err := visit(rows); !more {
			return err
		}
	}
	return nil
}
