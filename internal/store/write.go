package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// Write runs change in a transaction, and returns once that is on disk. If
// another change in the same group fails, change runs again, so it must do
// nothing but use the transaction.
func (db *DB) Write(change func(*Tx) error) error {
	mine := &write{change: change}
	db.writer.do(mine)
	if mine.refused {
		return mine.err
	}
	return db.explain(mine.err)
}

// A Tx is a transaction. After a statement fails it runs no more of them and
// the write fails, so a change need not check each one.
type Tx struct {
	statements *statements
	err        error
}

// Exec runs a statement, and returns how many rows it changed.
func (tx *Tx) Exec(query string, args ...any) (changed int64) {
	tx.try(query, func(statement *sql.Stmt) error {
		result, err := statement.Exec(args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed
}

// Get runs a statement that gives one value.
func (tx *Tx) Get(value any, query string, args ...any) {
	tx.try(query, func(statement *sql.Stmt) error { return statement.QueryRow(args...).Scan(value) })
}

// Find runs a query that gives one row or none, and reports which.
func (tx *Tx) Find(values []any, query string, args ...any) (found bool) {
	tx.try(query, func(statement *sql.Stmt) error {
		err := statement.QueryRow(args...).Scan(values...)
		if found = err == nil; errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return err
	})
	return found
}

func (tx *Tx) try(query string, run func(*sql.Stmt) error) {
	if tx.err != nil {
		return
	}
	var statement *sql.Stmt
	if statement, tx.err = tx.statements.prepare(query); tx.err == nil {
		tx.err = run(statement)
	}
}

type write struct {
	change func(*Tx) error
	done   bool
	err    error
	// refused says that err is the change's own, and not the database's.
	refused bool
}

// A writer commits in groups. Whoever finds it free commits everything that
// is queued, so a lone write changes no goroutine.
type writer struct {
	conn       *sql.Conn
	statements statements

	mu    sync.Mutex
	freed sync.Cond
	busy  bool
	queue []*write
}

func newWriter(ctx context.Context, pool *sql.DB) (*writer, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	w := &writer{conn: conn, statements: statements{on: conn}}
	w.freed.L = &w.mu
	return w, nil
}

func (w *writer) do(mine *write) {
	w.mu.Lock()
	w.queue = append(w.queue, mine)
	for w.busy && !mine.done {
		w.freed.Wait()
	}
	if mine.done {
		w.mu.Unlock()
		return
	}
	group := w.queue
	w.queue, w.busy = nil, true
	w.mu.Unlock()

	if !w.commit(group...) && len(group) > 1 {
		for _, each := range group { // One write's failure must not be its neighbours'.
			w.commit(each)
		}
	}

	w.mu.Lock()
	for _, each := range group {
		each.done = true
	}
	w.busy = false
	w.mu.Unlock()
	w.freed.Broadcast()
}

// commit writes all of a group or none of it.
func (w *writer) commit(group ...*write) (ok bool) {
	tx := &Tx{statements: &w.statements}
	var refusal error
	tx.Exec(`BEGIN IMMEDIATE`)
	for _, each := range group {
		if refusal = each.change(tx); refusal != nil {
			break
		}
	}
	if refusal == nil {
		tx.Exec(`COMMIT`)
	}
	for _, each := range group {
		if each.err, each.refused = tx.err, tx.err == nil; each.refused {
			each.err = refusal
		}
	}
	if ok = tx.err == nil && refusal == nil; !ok {
		(&Tx{statements: &w.statements}).Exec(`ROLLBACK`) // It fails only if SQLite has rolled back already.
	}
	return ok
}

func (w *writer) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.busy {
		w.freed.Wait()
	}
	w.statements.close()
	return w.conn.Close()
}
