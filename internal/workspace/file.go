package workspace

import (
	"cmp"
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
	errLink      = errors.New("is a link")
	errReplaced  = errors.New("was replaced just as it was opened")
)

// Open opens a regular file for reading.
func (w Workspace) Open(path string) (file *os.File, err error) {
	err = w.inside(path, Read, OpenDirIn, func(dir *os.Root, name string) (err error) {
		file, err = OpenIn(dir, name)
		return err
	})
	return file, err
}

// OpenDir opens a directory, from which no name or link can lead out.
func (w Workspace) OpenDir(path string) (opened *os.Root, err error) {
	err = w.inside(path, Read, OpenDirIn, func(dir *os.Root, name string) (err error) {
		opened, err = OpenDirIn(dir, name)
		return err
	})
	return opened, err
}

// WriteFile replaces or creates a regular file, and the directories above it.
// A crash leaves the old content or the new, and once it returns nil the new
// content is on disk. A file that exists keeps its mode and, if possible, its
// owner.
func (w Workspace) WriteFile(path string, content []byte) error {
	return w.inside(path, Write, makeDirIn, func(dir *os.Root, name string) error {
		return replace(dir, name, content)
	})
}

// inside resolves a path, enters the directories above it one by one, and uses
// its name in the last. A resolved path has no link, so one that is met has been
// swapped in since the check, and is never followed: it could lead to what is closed.
func (w Workspace) inside(path string, a Access, enter func(*os.Root, string) (*os.Root, error), use func(dir *os.Root, name string) error) error {
	abs, top, err := w.locate(path, a)
	if err != nil {
		return err
	}
	if top == w.Scratch {
		if err := os.MkdirAll(top, 0o700); err != nil {
			return err
		}
	}
	dir, err := w.openTop(top)
	if err != nil {
		return err
	}
	if Contains(w.Temp(), abs) {
		_ = dir.Mkdir(tempName, 0o700) // As for a command. Mostly it is there already.
	}
	names := strings.Split(relative(top, abs), string(filepath.Separator))
	for ; err == nil && len(names) > 1; names = names[1:] {
		parent := dir
		dir, err = enter(parent, names[0])
		parent.Close()
	}
	if err == nil {
		defer dir.Close()
		err = use(dir, names[0])
	}
	if err != nil {
		return fmt.Errorf("%s: %w", w.Show(abs), cause(err))
	}
	return nil
}

// openTop opens the directory that permits a path. One that lies in a tree which
// the session can write is entered from there, like any other.
func (w Workspace) openTop(top string) (*os.Root, error) {
	if top == w.Scratch || top == w.Dir && len(w.Opened) == 0 || !w.Controls(filepath.Dir(top)) || filepath.Dir(top) == top {
		return os.OpenRoot(top)
	}
	parent, err := w.openTop(filepath.Dir(top))
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	return OpenDirIn(parent, filepath.Base(top))
}

// OpenIn opens a regular file in a directory for reading, unless its name is a
// link. It never waits, as opening a named pipe otherwise would.
func OpenIn(dir *os.Root, name string) (file *os.File, err error) {
	const tries = 100
	for range tries { // To save a file is mostly to replace it.
		if file, err = openOnce(dir, name); !errors.Is(err, errReplaced) {
			break
		}
	}
	return file, err
}

func openOnce(dir *os.Root, name string) (*os.File, error) {
	file, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ENXIO) {
		return nil, ErrSpecial
	} else if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		err = cmp.Or(isItself(dir, name, info), regular(info))
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// OpenDirIn is [OpenIn] for a directory. The final dot makes the kernel refuse
// anything else before it opens it.
func OpenDirIn(dir *os.Root, name string) (*os.Root, error) {
	opened, err := dir.OpenRoot(name + "/.")
	if err != nil {
		return nil, err
	}
	info, err := opened.Stat(".")
	if err == nil {
		err = isItself(dir, name, info)
	}
	if err != nil {
		opened.Close()
		return nil, err
	}
	return opened, nil
}

// isItself checks that what was opened by a name is what has that name, since a
// root follows the links that stay inside it.
func isItself(dir *os.Root, name string, opened fs.FileInfo) error {
	switch named, err := dir.Lstat(name); {
	case err != nil || os.SameFile(named, opened):
		return err
	case named.Mode()&fs.ModeSymlink != 0:
		return errLink
	}
	return errReplaced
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
	old, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	case err != nil:
	case old.Mode().Perm()&0o222 == 0:
		err = fmt.Errorf("%w: the file is read-only", fs.ErrPermission) // A rename would not notice.
	default:
		err = regular(old)
	}
	if err != nil {
		return err
	}

	temp := ".keel-" + rand.Text()
	err = create(root, temp, content, old)
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp) // It may never have existed.
		return err
	}
	return syncDir(root)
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

// makeDirIn is [OpenDirIn] for a directory that may have to be made, durably.
func makeDirIn(dir *os.Root, name string) (*os.Root, error) {
	if opened, err := OpenDirIn(dir, name); !errors.Is(err, fs.ErrNotExist) {
		return opened, err
	}
	if err := dir.Mkdir(name, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if err := syncDir(dir); err != nil {
		return nil, err
	}
	return OpenDirIn(dir, name)
}
