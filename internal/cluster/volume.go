package cluster

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/sealed"
	"keel/internal/store"
)

// volumeFile holds the id that ties a volume to its database. It is sealed, so reading it proves the key too.
const volumeFile = "volume"

// Mount checks that a directory is the volume that the other nodes have, or makes it so if there have been none.
func (n *Node) Mount(ctx context.Context, dir string) error {
	if n == nil {
		return nil
	}
	mounting := Mutex{Node: n, Name: "volume"}
	mounting.Lock()
	defer mounting.Unlock()
	path := filepath.Join(dir, volumeFile)
	wanted, known, err := store.One(ctx, n.db, store.Column[string], `SELECT id FROM cluster_volume`)
	if err != nil {
		return err
	}
	found, err := sealed.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case known && string(found) != wanted:
		return fault.Invalid.Mark(lang.Errorf("%s is not the volume that the other nodes of %s share. Mount that one here.", dir, n.db))
	case known:
		return nil
	case err == nil:
		return fault.Invalid.Mark(lang.Errorf("%s belongs with another database than %s. Correct database.url, or to begin afresh remove %s.", dir, n.db, path))
	}
	id := store.NewID()
	if err := sealed.WriteFile(path, []byte(id)); err != nil {
		return err
	}
	return n.db.Exec(`INSERT INTO cluster_volume VALUES ($1)`, id)
}

// Prober returns a function that writes a new file in the volume, and says for each node why it cannot see that, if it cannot.
func (n *Node) Prober(dir string) func(context.Context) (map[string]error, error) {
	own := func(node string) string { return "node " + node }
	n.complain("cannot be asked for by name", n.Take(own(n.Name)))
	look := Route(n, "probe", func(_ context.Context, node, name string) error {
		if node != n.Name {
			return Elsewhere{own(node)}
		}
		_, err := os.ReadFile(filepath.Join(dir, filepath.Base(name)))
		return err
	})
	return func(ctx context.Context) (map[string]error, error) {
		probe, err := os.CreateTemp(dir, "probe-")
		if err != nil {
			return nil, err
		}
		defer os.Remove(probe.Name())
		present, err := n.Members(ctx)
		failures := map[string]error{}
		for _, member := range present {
			patient, cancel := context.WithTimeoutCause(ctx, 3*time.Second, lang.Errorf("it does not answer"))
			failures[member.Name] = look(patient, member.Name, probe.Name())
			cancel()
		}
		return failures, errors.Join(err, probe.Close())
	}
}
