// Package purge finishes an erasure. A deletion only commits a list of litter, so
// that it is atomic; this removes the files, and what the database still has of it.
// It also collects the files that nothing has come to refer to.
package purge

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"keel/internal/blob"
	"keel/internal/cluster"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/workspace"
)

// A Purger clears one data directory.
type Purger struct {
	DB    *store.DB
	Blobs *blob.Store
	Home  home.Dir
	// Sweeps delete the rows that would take the erasing transaction too long. Each finds its own work.
	Sweeps []func(context.Context) error

	// Log is the one that is being written.
	Log string
	// Turn is held by whoever removes files.
	Turn cluster.Mutex
}

type litter struct {
	id   int64
	name string
}

// Purge returns once nothing that was erased before it began is in any file.
func (p *Purger) Purge(ctx context.Context) error {
	p.Turn.Lock()
	defer p.Turn.Unlock()
	all, err := store.All(ctx, p.DB, func(row store.Row) (l litter, err error) {
		err = row.Scan(&l.id, &l.name)
		return l, err
	}, `SELECT id, name FROM litter`)
	all = slices.DeleteFunc(all, func(l litter) bool {
		later := false
		if err == nil && l.name != "" {
			later, err = p.remove(ctx, l.name, workspace.Wipe)
		}
		return later
	})
	if err != nil || len(all) == 0 {
		return err
	}
	for _, sweep := range p.Sweeps {
		if err := sweep(ctx); err != nil {
			return err
		}
	}
	if err := cmp.Or(p.dropBackups(), p.DB.Scrub(ctx)); err != nil { // Those are copies of the database.
		return err
	}
	return p.DB.Write(func(tx *store.Tx) error {
		for _, l := range all {
			tx.Exec(`DELETE FROM litter WHERE id = $1`, l.id)
		}
		return nil
	})
}

// Hold calls a function during which nothing is purged or collected.
func (p *Purger) Hold(during func() error) error {
	p.Turn.Lock()
	defer p.Turn.Unlock()
	return during()
}

// remove removes a file unless an event holds it. One that an event may be about to hold is left for later.
func (p *Purger) remove(ctx context.Context, name string, take func(path string) error) (later bool, err error) {
	unlessHeld := func() error {
		_, held, err := store.One(ctx, p.DB, store.Column[int], `SELECT 1 FROM holdings WHERE name = $1 LIMIT 1`, name)
		if held || err != nil || !filepath.IsLocal(name) || path.Clean(name) != name {
			return err
		}
		return take(filepath.Join(string(p.Home), name))
	}
	if path.Dir(name) == journal.BlobsDir {
		return p.Blobs.UnlessWanted(path.Base(name), unlessHeld)
	}
	return false, unlessHeld()
}

// Project sees to the terminal's history when a turn is erased.
func (p *Purger) Project(tx *store.Tx, session string, event journal.Event) {
	if _, erased := event.Body.(journal.Erased); !erased {
		return
	}
	if _, exists := journal.RetentionIn(tx, journal.RunID{Session: session, Number: event.Run}); exists { // A fork copies the event alone.
		p.Farewell(tx, session)
	}
}

// Farewell clears the terminal's history if a session has been typed in there, since no line of it names its session.
func (p *Purger) Farewell(tx *store.Tx, session string) {
	if tx.Find([]any{new(int)}, `SELECT 1 FROM events WHERE session_id = $1 AND type = 'input' AND body LIKE '%"source":"terminal"%' LIMIT 1`, session) {
		tx.Erasing(filepath.Base(p.Home.History()))
	}
}
