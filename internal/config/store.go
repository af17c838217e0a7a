package config

import (
	"cmp"
	"errors"
	"log/slog"
	"path/filepath"

	"keel/internal/cluster"
	"keel/internal/model/provider"
	"keel/internal/stamp"
)

// A Store holds the settings of one data directory, as they were when last read
// or saved. It is safe for concurrent use.
type Store struct {
	config  file[Config]
	secrets file[secrets]
	turns   cluster.Mutexes
	// lender, if set, has the providers.
	lender *Store
}

// Open reads the files in dir. Either may be missing, as may dir, and nothing
// is created. Its error is an [*Error].
func Open(dir string) (*Store, error) {
	s := &Store{
		config:  file[Config]{path: filepath.Join(dir, "config.toml")},
		secrets: file[secrets]{path: filepath.Join(dir, "secrets.toml"), private: true},
	}
	if err := cmp.Or(s.config.load(stamp.Of(s.config.path)), s.secrets.load(stamp.Of(s.secrets.path))); err != nil {
		return nil, err
	}
	return s, nil
}

// Reload reads the files that have changed, and costs two stats if none has. A
// bad one leaves its last good values in force, and gives an [*Error] once.
func (s *Store) Reload() error {
	secrets := s.secrets.reload() // First, since the config may refer to them.
	return errors.Join(s.config.reload(), secrets)
}

// Refresh is [Store.Reload] for a caller that goes on either way.
func (s *Store) Refresh() {
	if err := s.Reload(); err != nil {
		slog.Warn("the last good settings stay in force", "error", err)
	}
}

// Problem returns why the files, as they were last read, are not in force.
func (s *Store) Problem() error {
	return errors.Join(s.config.last.Load().problem, s.secrets.last.Load().problem)
}

// Config returns the file's values. Its maps and slices are shared, and must be
// changed only through [Store.Update].
func (s *Store) Config() Config { return *s.config.current.Load() }

// Check reports why a config could not be saved.
func (c Config) Check() error { return c.validate() }

// A Version is equal to another while nothing has been read or saved in between.
type Version struct {
	config  *Config
	secrets *secrets
	// problems make a file that breaks, or is mended, a change too.
	problems [2]error
}

// Version lets what is made from the settings be kept until they change.
func (s *Store) Version() Version {
	return Version{s.config.current.Load(), s.secrets.current.Load(), [...]error{s.config.last.Load().problem, s.secrets.last.Load().problem}}
}

// BeforeChange has notify called while values that are about to be replaced are
// still in force. It must be called before the store is shared.
func (s *Store) BeforeChange(notify func()) { s.config.leaving, s.secrets.leaving = notify, notify }

// AfterChange has notify called once a new config is in force. It must be called
// before the store is shared.
func (s *Store) AfterChange(notify func()) {
	earlier := s.config.arrived
	s.config.arrived = func() {
		if earlier != nil {
			earlier()
		}
		notify()
	}
}

// Update changes a fresh copy of the file, so that edits made by hand since
// Open are kept, and saves it. The copy's Providers and Agents are never nil.
// After an error nothing has changed: it is an [*Error] if the file was at fault, and
// [fault.Invalid] if the change was.
func (s *Store) Update(change func(*Config)) error {
	return s.Change(func(c *Config) error {
		change(c)
		return nil
	})
}

// Change is [Store.Update] for a change that may refuse what it finds.
func (s *Store) Change(change func(*Config) error) error {
	return s.config.update(func(c *Config) error {
		if c.Providers == nil {
			c.Providers = map[string]provider.Settings{}
		}
		if c.Agents == nil {
			c.Agents = map[string]Agent{}
		}
		return change(c)
	})
}
