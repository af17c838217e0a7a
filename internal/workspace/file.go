package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// What a path may turn out to be, when a regular file was wanted.
var (
	ErrDirectory = errors.New("is a directory")
	ErrSpecial   = errors.New("is a pipe, socket or device, not a regular file")
)

// Open opens a regular file for reading.
func (w Workspace) Open(path string) (file *os.File, err error) {
	err = w.inside(path, Read, func(root *os.Root, name string) (err error) {
		file, err = OpenIn(root, name)
		return err
	})
	return file, err
}

// OpenDir opens a directory, from which no name or link can lead out.
func (w Workspace) OpenDir(path string) (dir *os.Root, err error) {
	err = w.inside(path, Read, func(root *os.Root, name string) (err error) {
		dir, err = OpenDirIn(root, name)
		return err
	})
	return dir, err
}

// WriteFile replaces or creates a regular file, and the directories above it.
// A crash leaves the old content or the new, and once it returns nil the new
// content is on disk. A file that exists keeps its mode and, if possible, its
// owner.
func (w Workspace) WriteFile(path string, content []byte) error {
	return w.inside(path, Write, func(root *os.Root, name string) error {
		return replace(root, name, content)
	})
}

// inside resolves a path and uses it through an [os.Root], so that a link
// swapped in after the check cannot lead out of the workspace.
func (w Workspace) inside(path string, a Access, use func(root *os.Root, name string) error) error {
	abs, top, err := w.locate(path, a)
	if err != nil {
		return err
	}
	if top == w.Scratch {
		if err := os.MkdirAll(top, 0o700); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	if Contains(w.Temp(), abs) {
		_ = root.Mkdir(tempName, 0o700) // As for a command. Mostly it is there already.
	}
	if err := use(root, relative(top, abs)); err != nil {
		return fmt.Errorf("%s: %w", w.Show(abs), cause(err))
	}
	return nil
}

// OpenIn opens a regular file under root for reading. It never waits, as
// opening a named pipe otherwise would.
func OpenIn(root *os.Root, name string) (*os.File, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ENXIO) {
		return nil, ErrSpecial
	} else if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		err = regular(info)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// OpenDirIn opens a directory under root. Like [OpenIn] it never waits: the
// final dot makes the kernel refuse anything else before it opens it.
func OpenDirIn(root *os.Root, name string) (*os.Root, error) {
	return root.OpenRoot(name + "/.")
}

// List returns the entries of a directory, sorted by name. Only their names and
// types are to be trusted: an entry's Info is not confined to the root.
func List(root *os.Root) ([]fs.DirEntry, error) {
	dir, err := openListing(root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func regular(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return ErrDirectory
	case !info.Mode().IsRegular():
		return ErrSpecial
	}
	return nil
}

func replace(root *os.Root, name string, content []byte) error {
	dir := filepath.Dir(name)
	old, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = makeDir(root, dir)
	case err != nil:
	case old.Mode().Perm()&0o222 == 0:
		err = fmt.Errorf("%w: the file is read-only", fs.ErrPermission) // A rename would not notice.
	default:
		err = regular(old)
	}
	if err != nil {
		return err
	}

	temp := filepath.Join(dir, ".keel-"+rand.Text())
	err = create(root, temp, content, old)
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp) // It may never have existed.
		return err
	}
	return syncDir(root, dir)
}

// create writes a new file to disk, in the likeness of old if there is one.
func create(root *os.Root, name string, content []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if old != nil {
		keepOwner(file, old)
		_ = file.Chmod(mode) // This undoes the umask. Some file systems have no modes.
	}
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.Sync()
}

// makeDir is [os.Root.MkdirAll] with each new entry on disk.
func makeDir(root *os.Root, dir string) error {
	if _, err := root.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == "." {
		return err
	}
	parent := filepath.Dir(dir)
	if err := makeDir(root, parent); err != nil {
		return err
	}
	if err := root.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(root, parent)
}
