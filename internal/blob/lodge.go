package blob

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Lodge gives a blob a name in a folder of its own below dir, and returns that path. It is a
// hard link, so the bytes are still stored once, unless the disk has no such thing.
func (s *Store) Lodge(hash, dir, name string) (path string, err error) {
	file, err := s.Open(hash)
	if err != nil {
		return "", err
	}
	defer file.Close()
	path = filepath.Join(dir, hash[:12], name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if err := os.Link(file.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return path, atomic.WriteFile(path, file)
	}
	return path, os.Chmod(path, 0o400) // A write through it would change the blob.
}
