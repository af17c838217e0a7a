package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// MaxChange is the largest file that is replaced, since undo keeps a copy.
const MaxChange = 32 << 20

// ErrChanged says that a file no longer holds what a change was made from.
var ErrChanged = errors.New("it changed meanwhile, so it was left alone. Read it again")

// ErrOverLimit is within the error of [Workspace.ReadUpTo] for a file that is too large.
var ErrOverLimit = errors.New("over the limit")

// ReadUpTo returns all of a file, unless it has more bytes than a limit of whole megabytes.
func (w Workspace) ReadUpTo(path string, limit int) ([]byte, error) {
	file, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return nil, fmt.Errorf("%s is %w of %d MB", path, ErrOverLimit, limit>>20)
	}
	return content, err
}

// Load returns a file's content, which is nil only if there is no such file.
func (w Workspace) Load(path string) ([]byte, error) {
	content, err := w.ReadUpTo(path, MaxChange)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if errors.Is(err, ErrOverLimit) {
		return nil, fmt.Errorf("%s is over %d MB, too large to change with this tool. Use bash", w.Show(path), MaxChange>>20)
	}
	return content, err
}

// changing holds the locks of all files. A path's hash picks one.
var changing [64]sync.Mutex

// Lock makes those who change the same resolved paths take turns, from reading
// to replacing, so that two sessions that edit one file both get their way.
func Lock(paths ...string) (unlock func()) {
	var locks []uint32
	for _, path := range paths {
		locks = append(locks, crc32.ChecksumIEEE([]byte(path))%uint32(len(changing)))
	}
	slices.Sort(locks)
	locks = slices.Compact(locks)
	for _, i := range locks {
		changing[i].Lock()
	}
	return func() {
		for _, i := range locks {
			changing[i].Unlock()
		}
	}
}

// Replace makes the file at a resolved path hold after, if it still holds
// before. For either, nil means that there is no file.
func (w Workspace) Replace(abs string, before, after []byte) error {
	now, err := w.Load(abs)
	switch {
	case err != nil:
		return err
	case !same(now, before) || w.Follow(abs) != abs:
		return fmt.Errorf("%s: %w", w.Show(abs), ErrChanged)
	case same(before, after):
		return nil
	case after == nil:
		return w.remove(abs)
	}
	return w.WriteFile(abs, after)
}

func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

func (w Workspace) remove(path string) error {
	return w.inside(path, Write, OpenDirIn, func(root *os.Root, name string) error {
		if err := root.Remove(name); err != nil {
			return err
		}
		return syncDir(root)
	})
}

// MissingDirs counts the directories that writing a resolved path would make.
func MissingDirs(abs string) (n int) {
	for dir, top := filepath.Dir(abs), nearestDir(abs); len(dir) > len(top); dir = filepath.Dir(dir) {
		n++
	}
	return n
}
