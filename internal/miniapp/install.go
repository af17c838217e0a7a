package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/miniapp/runner"
	"keel/internal/store"
)

// change gives a function the app while no call can begin. It is to stop the process only
// once it knows that it will change something, so that a refusal cuts off no work.
func (a *app) change(ctx context.Context, do func(now *state) error) (App, error) {
	err := a.alone(ctx, func() error {
		err := do(a.state.Load())
		if err == nil {
			clear(a.failures)
			a.complain("", "")
		}
		return err
	})
	if err != nil {
		return App{}, err
	}
	return a.standing(ctx)
}

// install swaps in a package, and returns the app as it is then read from the store.
func (r *Registry) install(ctx context.Context, v vetted) (App, error) {
	a, err := r.place(v.Manifest.ID)
	if err != nil {
		return App{}, err
	} else if a.shipped != nil {
		return App{}, idTaken(a.id)
	}
	source, err := json.Marshal(v.files)
	built, unwritten := json.Marshal(v.code)
	if err = errors.Join(err, unwritten); err != nil {
		return App{}, err
	}
	return a.change(ctx, func(now *state) (err error) {
		if err := v.follows(now); err != nil {
			return err
		}
		a.stop(drain)
		v.Since, v.Data = time.Now(), now.Data
		if now.status == absent || len(v.Migrations) > len(now.Migrations) {
			v.Data = fmt.Sprintf("v%d-%.6s.db", len(v.Migrations), store.NewID())
			if err := a.migrateCopy(ctx, now.Data, v); err != nil {
				return err
			}
		}
		kept := record{Current: &v.version, Previous: now.record.Current, Disabled: now.record.Disabled}
		if now.status == Removed {
			kept.Previous = nil
		} else if now.Digest == v.Digest {
			kept.Previous = now.record.Previous
		}
		err = a.commit(kept, func(tx *store.Tx) {
			tx.Exec(`DELETE FROM app_code WHERE app = $1 AND (digest = $2 OR digest <> $3)`, a.id, v.Digest, cmp.Or(kept.Previous, kept.Current).Digest)
			tx.Exec(`INSERT INTO app_code (app, digest, source, built) VALUES ($1, $2, $3, $4)`, a.id, v.Digest, source, built)
			planJobs(tx, now.version, v.version)
		})
		return cmp.Or(err, a.verify(context.WithoutCancel(ctx), v.Digest))
	})
}

// migrateCopy gives a new version a database of its own, so the old version's is untouched whatever happens.
func (a *app) migrateCopy(ctx context.Context, old string, v vetted) (err error) {
	if old != "" {
		err = a.copyDatabase(old, v.Data)
	}
	if err == nil && old != "" {
		var process *runner.Process
		if process, err = a.open(ctx, v.code, v.Data, func(runner.News) {}); err == nil {
			process.Close(errStopped{})
		}
	}
	if err != nil {
		a.removeDatabase(v.Data)
		return lang.Errorf("The app's data cannot be migrated, and is as it was: %w", err)
	}
	return nil
}

// verify reads the installed files back.
func (a *app) verify(ctx context.Context, digest string) error {
	files, err := a.source(ctx, a.state.Load().Digest)
	if err == nil && files.Digest() != digest {
		return errors.New("what was stored is not what was installed")
	}
	return err
}

func (a *app) enable(ctx context.Context, enabled bool) (App, error) {
	return a.change(ctx, func(now *state) error {
		if now.status == Removed || now.status == absent {
			return missing(a.id)
		} else if !enabled {
			a.stop(drain)
		}
		kept := now.record
		kept.Disabled, kept.Broken = !enabled, ""
		return a.commit(kept, func(*store.Tx) {})
	})
}

// rollBack swaps the two versions, so doing it again comes forward.
func (a *app) rollBack(ctx context.Context, withData bool) (App, error) {
	return a.change(ctx, func(now *state) error {
		previous := now.record.Previous
		switch {
		case previous == nil || now.status == Removed:
			return fault.Conflict.Mark(lang.Errorf("The app %s has no other version.", a.id))
		case previous.Data != now.Data && !withData:
			return fault.Conflict.Mark(lang.Errorf("Version %s has its own data, as it was when that version was last in use. What has been written since would be out of sight until you came back. To go on, add --data.", previous.Manifest.Version))
		}
		a.stop(drain)
		kept := record{Current: previous, Previous: now.record.Current, Disabled: now.record.Disabled}
		return a.commit(kept, func(tx *store.Tx) { planJobs(tx, now.version, *previous) })
	})
}

// remove leaves the record with any data, so that a later install knows
// how far that has been migrated, and can tell of what a rollback has put out of sight.
func (a *app) remove(ctx context.Context, withData bool) error {
	if a.shipped != nil {
		return fault.Conflict.Mark(lang.Errorf("The app %[1]s is built in, so it can only be switched off: `keel app disable %[1]s`.", a.id))
	}
	_, err := a.change(ctx, func(now *state) error {
		a.stop(drain)
		a.wipe()
		err := a.commit(record{Current: now.record.Current, Previous: now.record.Previous, Removed: true}, func(tx *store.Tx) {
			tx.Exec(`DELETE FROM app_code WHERE app = $1`, a.id)
			tx.Exec(`DELETE FROM app_jobs WHERE app = $1`, a.id)
			tx.Exec(`DELETE FROM app_badges WHERE app = $1`, a.id)
		})
		if err != nil || !withData && a.dataSize() > emptyDatabase {
			return err
		}
		if err := os.RemoveAll(a.Home.AppData(a.id)); err != nil {
			return err
		}
		return a.commit(record{}, func(tx *store.Tx) { tx.Exec(`DELETE FROM apps WHERE id = $1`, a.id) })
	})
	return err
}
