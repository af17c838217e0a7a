package blob

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/natefinch/atomic"

	"keel/internal/model"
)

const (
	// linked is the mode of a lodged image that is a link, and of no copy.
	linked = 0o400
	// copiesOnly is an empty file, by which a directory says that it takes no more links.
	copiesOnly = ".copies-only"
)

// linking keeps [Unlink] from missing a link that is being made.
var linking sync.Mutex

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
// so it is a read-only hard link until [Unlink], and a copy only where the disk has no such thing.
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
	linking.Lock()
	if _, err := os.Lstat(filepath.Join(dir, copiesOnly)); err != nil && os.Link(file.Name(), path) == nil {
		defer linking.Unlock()
		return path, os.Chmod(path, linked)
	}
	linking.Unlock()
	blob, _ := file.Stat() // With either missing, they are not the same.
	if lodged, _ := os.Stat(path); os.SameFile(blob, lodged) {
		return path, nil
	}
	return s.Lodge(hash, dir, name)
}

// Unlink makes a copy of each image that is lodged below dir as a link, and of all that will be, since a job may run on.
// Outside the sandbox a mode stops neither root nor chmod, and a change to the link would be one to the blob.
func Unlink(dir string) error {
	linking.Lock()
	err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, copiesOnly), nil, 0o600))
	linking.Unlock()
	if err != nil {
		return err
	}
	names, _ := fs.Glob(os.DirFS(dir), "*/image.*") // The pattern is well formed.
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o700 != linked {
			continue
		}
		image, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		spare := filepath.Join(filepath.Dir(path), "."+rand.Text())
		if err := atomic.WriteFile(spare, bytes.NewReader(image)); err != nil {
			return err
		}
		_ = os.Remove(path) // Windows replaces no file that is read-only. If it is still there, the next line says why.
		if err := os.Rename(spare, path); err != nil {
			return err
		}
	}
	return nil
}

func berth(dir, hash, name string) (path string, err error) {
	dir = filepath.Join(dir, hash[:12])
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o700)
}
