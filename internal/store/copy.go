package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"strings"

	"github.com/jackc/pgx/v5"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A table is one that both kinds of database have.
type table struct {
	name           string
	columns, types []string
}

// tables lists a server's, each after those that it refers to.
func (s *Server) tables(ctx context.Context) ([]table, error) {
	return All(ctx, s.db, func(row Row) (t table, err error) {
		err = row.Scan(&t.name, &t.columns, &t.types)
		return t, err
	}, `SELECT relname, array_agg(attname::text ORDER BY attnum), array_agg(atttypid::regtype::text ORDER BY attnum)
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
		WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname !~ '^(river|goose|cluster)_'
		GROUP BY pg_class.oid, relname ORDER BY pg_class.oid`)
}

// rows yields a table's, with the same values from either kind of database.
func (t table) rows(ctx context.Context, db *DB) iter.Seq2[[]any, error] {
	return Each(ctx, db, func(row Row) ([]any, error) {
		values := make([]any, len(t.types))
		for i, kind := range t.types {
			values[i] = map[string]any{"bigint": new(*int64), "boolean": new(bool), "double precision": new(float64), "text": new(*string), "bytea": new([]byte)}[kind]
		}
		err := row.Scan(values...)
		values = plain(values)
		for i, kind := range t.types {
			if bytes, _ := values[i].([]byte); kind == "bytea" && bytes == nil { // No such column may be NULL.
				values[i] = []byte{}
			}
		}
		return values, err
	}, `SELECT "`+strings.Join(t.columns, `", "`)+`" FROM `+t.name)
}

// A tally is of some rows, in whatever order.
type tally struct{ rows, sum uint64 }

func (t *tally) add(values []any) {
	hash := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	t.rows, t.sum = t.rows+1, t.sum+binary.BigEndian.Uint64(hash[:])
}

// Copy fills a PostgreSQL database that has never been served from one that nobody is writing, and then reads
// each table back. It returns how many rows it moved. After a failure it can be called again.
func Copy(ctx context.Context, from *DB, to *Server) (rows uint64, _ error) {
	tables, err := to.tables(ctx)
	if err != nil {
		return 0, err
	}
	if served, _, err := One(ctx, to.db, Column[bool], `SELECT EXISTS (SELECT 1 FROM cluster_volume)`); err != nil {
		return 0, err
	} else if served {
		return 0, fault.Conflict.Mark(lang.Errorf("The database %s is another Keel's; give an empty one.", to))
	}
	go to.KeepAlive()
	conn, err := pgx.ConnectConfig(ctx, to.unhurried)
	if err != nil {
		return 0, to.explain(err)
	}
	defer conn.Close(ctx)
	sent := make([]tally, len(tables))
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		for i, t := range tables {
			if sent[i], err = t.copy(ctx, from, tx); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
		_, err := tx.Exec(ctx, `SELECT setval('cluster_epochs', epoch + 1) FROM owner; ANALYZE`)
		return err
	})
	for i := 0; i < len(tables) && err == nil; i++ {
		rows, err = rows+sent[i].rows, tables[i].verify(ctx, to.db, sent[i])
	}
	return rows, to.explain(err)
}

func (t table) copy(ctx context.Context, from *DB, tx pgx.Tx) (sent tally, err error) {
	if _, err := tx.Exec(ctx, `TRUNCATE `+t.name+` CASCADE`); err != nil {
		return sent, err
	}
	next, stop := iter.Pull2(t.rows(ctx, from))
	defer stop()
	_, err = tx.CopyFrom(ctx, pgx.Identifier{t.name}, t.columns, pgx.CopyFromFunc(func() ([]any, error) {
		values, err, more := next()
		if more {
			sent.add(values)
		}
		return values, err
	}))
	if err == nil && t.types[0] == "bigint" { // If that is an identity, it goes on from the highest.
		_, err = tx.Exec(ctx, `SELECT setval(pg_get_serial_sequence($1, $2), max("`+t.columns[0]+`")) FROM `+t.name, t.name, t.columns[0])
	}
	return sent, err
}

func (t table) verify(ctx context.Context, db *DB, sent tally) error {
	var stored tally
	for values, err := range t.rows(ctx, db) {
		if err != nil {
			return err
		}
		stored.add(values)
	}
	if stored != sent {
		return lang.Errorf("its table %s does not hold what was copied", t.name)
	}
	return nil
}
