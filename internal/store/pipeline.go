package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A pipeline is a transaction on PostgreSQL. It sends its statements together, when a result is needed.
type pipeline struct {
	*Server
	tx    pgx.Tx
	batch *pgx.Batch
	// riders are what must be written last, by a library that wants the transaction itself.
	riders map[any]func(context.Context, pgx.Tx) error
}

// begin takes the lock by which the writes of all nodes take turns, so each sees all before it, as on SQLite.
func (s *Server) begin() (transaction, error) {
	p := &pipeline{Server: s, batch: &pgx.Batch{}}
	return p, s.use(func(ctx context.Context) (err error) {
		p.tx, err = s.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(0, 0)`})
		return err
	})
}

func (p *pipeline) exec(query string, args []any) error {
	const most = 1000 // A longer silence could be taken for the node's death.
	if p.batch.Queue(query, plain(args)...); p.batch.Len() >= most {
		return p.flush()
	}
	return nil
}

func (p *pipeline) count(query string, args []any) (changed int64, _ error) {
	p.batch.Queue(query, plain(args)...).Exec(func(done pgconn.CommandTag) error {
		changed = done.RowsAffected()
		return nil
	})
	err := p.flush()
	return changed, err
}

func (p *pipeline) scan(values []any, query string, args []any) (outcome error) {
	p.batch.Queue(query, plain(args)...).QueryRow(func(row pgx.Row) error {
		if outcome = row.Scan(values...); errors.Is(outcome, sql.ErrNoRows) {
			return nil // Or the connection would forget its prepared statements.
		}
		return outcome
	})
	if err := p.flush(); err != nil {
		return err
	}
	return outcome
}

func (p *pipeline) flush() error {
	batch := p.batch
	if p.batch = new(pgx.Batch); batch.Len() == 0 {
		return nil
	}
	return p.use(func(ctx context.Context) error { return p.tx.SendBatch(ctx, batch).Close() })
}

func (p *pipeline) commit() error {
	err := p.flush()
	for _, ride := range p.riders {
		if err == nil {
			err = p.use(func(ctx context.Context) error { return ride(ctx, p.tx) })
		}
	}
	if err != nil {
		return err
	}
	return p.use(p.tx.Commit)
}

func (p *pipeline) rollBack() {
	if p.tx != nil {
		_ = p.use(p.tx.Rollback) // If it cannot, the connection is closed.
	}
}

// Carry has something more written in a transaction on PostgreSQL, once for each key.
func (tx *Tx) Carry(key any, write func(context.Context, pgx.Tx) error) {
	p := tx.transaction.(*pipeline)
	if p.riders == nil {
		p.riders = map[any]func(context.Context, pgx.Tx) error{}
	}
	p.riders[key] = write
}
