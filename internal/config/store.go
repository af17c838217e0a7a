package config

import (
	"cmp"
	"path/filepath"

	"keel/internal/model/provider"
)

// A Store holds the settings of one data directory, as they were when last read
// or saved. It is safe for concurrent use.
type Store struct {
	config  file[Config]
	secrets file[secrets]
}

// Open reads the files in dir. Either may be missing, as may dir, and nothing
// is created. Its error is an [*Error].
func Open(dir string) (*Store, error) {
	s := &Store{
		config:  file[Config]{path: filepath.Join(dir, "config.toml")},
		secrets: file[secrets]{path: filepath.Join(dir, "secrets.toml"), private: true},
	}
	if err := s.Reload(); err != nil {
		return nil, err
	}
	return s, nil
}

// Reload reads the files again. A bad one leaves its last good values in force,
// and gives an [*Error].
func (s *Store) Reload() error { return cmp.Or(s.config.load(), s.secrets.load()) }

// Config returns the file's values. Its maps and slices are shared, and must be
// changed only through [Store.Update].
func (s *Store) Config() Config { return *s.config.current.Load() }

// A Version is equal to another while nothing has been read or saved in between.
type Version struct {
	config  *Config
	secrets *secrets
}

// Version lets what is made from the settings be kept until they change.
func (s *Store) Version() Version { return Version{s.config.current.Load(), s.secrets.current.Load()} }

// BeforeChange has notify called while values that are about to be replaced are
// still in force. It must be called before the store is shared.
func (s *Store) BeforeChange(notify func()) { s.config.leaving, s.secrets.leaving = notify, notify }

// Update changes a fresh copy of the file, so that edits made by hand since
// Open are kept, and saves it. The copy's Providers is never nil. After an
// error nothing has changed: it is an [*Error] if the file was at fault, and
// [fault.Invalid] if the change was.
func (s *Store) Update(change func(*Config)) error {
	return s.config.update(func(c *Config) {
		if c.Providers == nil {
			c.Providers = map[string]provider.Settings{}
		}
		change(c)
	})
}
