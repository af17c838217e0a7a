package journal

import (
	"context"
	"errors"

	"keel/internal/store"
)

// An Epoch is one process's term as the owner of sessions.
type Epoch int64

// TakeOver starts a new epoch, after which appends from earlier ones are
// refused. Only the holder of the data directory's lock may call it.
func (j *Journal) TakeOver() (epoch Epoch, err error) {
	err = j.db.Write(func(tx *store.Tx) error {
		tx.Get(&epoch, `UPDATE owner SET epoch = epoch + 1 RETURNING epoch`)
		return nil
	})
	return epoch, err
}

// OnceRestored gives settle each session that has work to do, if the journal has come from a backup, until that has worked for all.
func (j *Journal) OnceRestored(ctx context.Context, settle func(session string) error) error {
	restored, _, err := store.One(ctx, j.db, store.Column[bool], `SELECT restored FROM owner`)
	if !restored {
		return err
	}
	due, err := j.Due(ctx)
	for _, each := range due {
		err = errors.Join(err, settle(each.Session))
	}
	if err != nil {
		return err
	}
	return j.db.Exec(`UPDATE owner SET restored = FALSE`)
}

// Epoch returns the last that was started, which is the least in which anything can be appended.
func (j *Journal) Epoch(ctx context.Context) (Epoch, error) {
	epoch, _, err := store.One(ctx, j.db, store.Column[Epoch], `SELECT epoch FROM owner`)
	return epoch, err
}

// Check reports whether an append in this epoch would reach the disk.
func (j *Journal) Check(epoch Epoch) error {
	return j.db.Write(func(tx *store.Tx) error {
		if tx.Count(`UPDATE owner SET checks = checks + 1 WHERE epoch <= $1`, int64(epoch)) != 1 {
			return ErrStale
		}
		return nil
	})
}
