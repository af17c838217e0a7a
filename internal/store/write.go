package store

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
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

// Exec is a write of one statement.
func (db *DB) Exec(query string, args ...any) error {
	return db.Write(func(tx *Tx) error {
		tx.Exec(query, args...)
		return nil
	})
}

// A Tx is a transaction. After a statement fails it runs no more of them and
// the write fails, so a change need not check each one.
type Tx struct {
	transaction
	err error
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) {
	if tx.err == nil {
		tx.err = tx.exec(query, args)
	}
}

// Count runs a statement, and returns how many rows it changed. On PostgreSQL that costs a round trip.
func (tx *Tx) Count(query string, args ...any) (changed int64) {
	if tx.err == nil {
		changed, tx.err = tx.count(query, args)
	}
	return changed
}

// Get runs a statement that gives one value.
func (tx *Tx) Get(value any, query string, args ...any) {
	if tx.err == nil {
		tx.err = tx.scan([]any{value}, query, args)
	}
}

// Find runs a query that gives one row or none, and reports which.
func (tx *Tx) Find(values []any, query string, args ...any) (found bool) {
	if tx.err != nil {
		return false
	}
	err := tx.scan(values, query, args)
	if !errors.Is(err, sql.ErrNoRows) {
		tx.err = err
	}
	return err == nil
}

type write struct {
	change func(*Tx) error
	done   bool
	err    error
	// refused says that err is the change's own, and not the database's.
	refused bool
}

// try turns a panic into the failure of one write. It would otherwise keep the writer, and hang all that follow.
func (w *write) try(tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("write panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("a bug in Keel: %v", cause)
		}
	}()
	return w.change(tx)
}

// A writer commits in groups. Whoever finds it free commits everything that
// is queued, so a lone write changes no goroutine.
type writer struct {
	begin func() (transaction, error)

	mu    sync.Mutex
	freed sync.Cond
	busy  bool
	queue []*write
	// loners counts those who wait to be alone. They go first, or a stream of writes could keep them out.
	loners int
}

func (w *writer) do(mine *write) {
	w.mu.Lock()
	w.queue = append(w.queue, mine)
	for (w.busy || w.loners > 0) && !mine.done {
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
	w.finish(group)
}

func (w *writer) finish(group []*write) {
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
	tx := &Tx{}
	var refusal error
	tx.transaction, tx.err = w.begin()
	for _, each := range group {
		if refusal = each.try(tx); refusal != nil {
			break
		}
	}
	if refusal == nil && tx.err == nil {
		tx.err = tx.commit()
	}
	for _, each := range group {
		if each.err, each.refused = tx.err, tx.err == nil; each.refused {
			each.err = refusal
		}
	}
	if ok = tx.err == nil && refusal == nil; !ok {
		tx.rollBack()
	}
	return ok
}

// alone calls a function between two groups.
func (w *writer) alone(do func() error) error {
	w.mu.Lock()
	for w.loners++; w.busy; {
		w.freed.Wait()
	}
	w.loners, w.busy = w.loners-1, true
	w.mu.Unlock()
	defer w.finish(nil)
	return do()
}
