package blob

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"keel/internal/model"
)

// Lodge copies a blob to a name in a folder of its own below dir, and returns that path.
// Programs change documents in place, and through a link that would change the blob.
func (s *Store) Lodge(hash, dir, name string) (path string, err error) {
	file, err := s.Open(hash)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if path, err = berth(dir, hash, name); err != nil {
		return "", err
	}
	return path, atomic.WriteFile(path, file)
}

// LodgeImage is [Store.Lodge] for an image's original. Every screenshot has a path,
// so it is a read-only hard link, and a copy only where the disk has no such thing.
func (s *Store) LodgeImage(image model.Image, dir string) (path string, err error) {
	hash := cmp.Or(image.Original, image.Hash)
	file, err := s.Open(hash)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil {
		return "", err
	}
	name := "image." + strings.TrimPrefix(http.DetectContentType(head), "image/")
	if path, err = berth(dir, hash, name); err != nil {
		return "", err
	}
	if os.Link(file.Name(), path) == nil {
		return path, os.Chmod(path, 0o400)
	}
	blob, _ := file.Stat() // With either missing, they are not the same.
	if lodged, _ := os.Stat(path); os.SameFile(blob, lodged) {
		return path, nil
	}
	return s.Lodge(hash, dir, name)
}

func berth(dir, hash, name string) (path string, err error) {
	dir = filepath.Join(dir, hash[:12])
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o700)
}
