package config

import (
	"cmp"
	"strings"
	"time"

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
