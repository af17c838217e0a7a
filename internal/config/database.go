package config

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"keel/internal/cluster"
	"keel/internal/lang"
)

// Database makes Keel a node of a cluster. It is read at the start.
type Database struct {
	// URL is PostgreSQL's. Without it, the database is SQLite in the data directory.
	URL string `toml:"url"`
	// Runs is how many conversations a node works on at once.
	Runs int `toml:"runs"`
	// DrainSeconds is how long a node that is stopped lets the steps in progress finish.
	DrainSeconds int `toml:"drain_seconds"`
}

// MostRuns returns Runs, or its default.
func (d Database) MostRuns() int { return cmp.Or(d.Runs, 64) }

// Drain returns DrainSeconds, or its default.
func (d Database) Drain() time.Duration {
	return time.Duration(min(cmp.Or(d.DrainSeconds, 25), 24*60*60)) * time.Second
}

func (d Database) validate() error {
	if scheme, _, _ := strings.Cut(d.URL, "://"); d.URL != "" && !isReference(d.URL) && scheme != "postgres" && scheme != "postgresql" {
		return key{"database", "url"}.blame(lang.Errorf("The database's URL cannot be read; write it as postgres://USER:PASSWORD@HOST/NAME."))
	}
	return cmp.Or(notNegative(key{"database", "runs"}, d.Runs), notNegative(key{"database", "drain_seconds"}, d.DrainSeconds))
}

// DatabaseURL returns it resolved.
func (s *Store) DatabaseURL() (string, error) {
	return s.resolve(key{"database", "url"}, s.Config().Database.URL)
}

// Share has nodes take turns to save, and tell each other when they have. It must be called before the store is used by many.
func (s *Store) Share(node *cluster.Node) {
	if node == nil {
		return
	}
	s.turns.Node = node
	tell := cluster.Tell(node, "settings", func(struct{}) { go s.reread() })
	node.OnGap(func() { go s.reread() })
	s.config.guard = func(path string) func() {
		unlock := s.turns.Lock(filepath.Base(path))
		return func() { tell(struct{}{}); unlock() }
	}
	s.secrets.guard = s.config.guard
}

// reread does not trust the files' stamps, which a network's file system may keep for a minute.
func (s *Store) reread() {
	s.secrets.reread()
	s.config.reread()
}

// Hold is for one at a time, on any node, to read a secret and save the next.
func (s *Store) Hold(name string) (unlock func()) {
	unlock = s.turns.Lock("the secret " + name)
	if s.turns.Node != nil {
		s.secrets.reread()
	}
	return unlock
}
