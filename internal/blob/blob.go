// Package blob keeps large bytes once, under the hash of their content, so
// that the journal need only refer to them. Once [Store.Put] returns, the
// bytes survive a crash.
package blob

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/natefinch/atomic"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Store is a directory of blobs.
type Store struct {
	dir    string
	wanted wanted
}

// Open returns the store in dir, which it creates if need be.
func Open(dir string) (*Store, error) {
	return &Store{dir: dir}, os.MkdirAll(dir, 0o700)
}

// Hash returns the name under which data is kept.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Put keeps data, and returns its hash.
func (s *Store) Put(data []byte) (string, error) {
	hash := Hash(data)
	path := filepath.Join(s.dir, hash)
	s.wanted.add(hash)
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(data)) { // One that was damaged is mended.
		_ = os.Chtimes(path, time.Time{}, time.Now()) // A draft's file is kept by its age. Failing that, it is still wanted for an hour.
		return hash, nil
	}
	err := atomic.WriteFile(path, bytes.NewReader(data))
	if err == nil {
		err = s.syncDir()
	}
	if err != nil && strings.Contains(err.Error(), syscall.ENOSPC.Error()) { // The library does not wrap its errors.
		err = store.DiskFull(s.dir)
	}
	return hash, err
}

// PutFrom is [Store.Put] for all that write writes. That is first put in a file in spare, a directory
// on the same disk whose owner clears away what a crash leaves.
func (s *Store) PutFrom(spare string, write func(io.Writer) error) (string, error) {
	file, err := os.CreateTemp(spare, "blob-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	sum := sha256.New()
	buffer := bufio.NewWriterSize(io.MultiWriter(file, sum), 1<<20)
	if err := errors.Join(write(buffer), buffer.Flush(), file.Sync(), file.Close()); err != nil {
		return "", err
	}
	hash := hex.EncodeToString(sum.Sum(nil))
	s.wanted.add(hash)
	if err := atomic.ReplaceFile(file.Name(), filepath.Join(s.dir, hash)); err != nil {
		return "", err
	}
	return hash, s.syncDir()
}

func (s *Store) syncDir() error {
	if runtime.GOOS == "windows" { // There, the rename itself is written through.
		return nil
	}
	dir, err := os.Open(s.dir)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// Get returns the bytes that have a hash.
func (s *Store) Get(hash string) ([]byte, error) {
	return use(s, hash, os.ReadFile)
}

// Open is [Store.Get] for a blob that may be too large for memory.
func (s *Store) Open(hash string) (*os.File, error) { return use(s, hash, os.Open) }

func use[T any](s *Store, hash string, open func(path string) (T, error)) (none T, _ error) {
	if sum, err := hex.DecodeString(hash); err == nil && len(sum) == sha256.Size {
		if opened, err := open(filepath.Join(s.dir, hash)); !errors.Is(err, fs.ErrNotExist) {
			return opened, err
		}
	}
	return none, fault.NotFound.Mark(lang.Errorf("There is no stored file with the hash %q.", hash))
}
