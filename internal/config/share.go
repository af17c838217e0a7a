package config

import (
	"path/filepath"

	"keel/internal/cluster"
)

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
