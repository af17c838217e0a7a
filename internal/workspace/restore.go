package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Restore puts a file, a link or a directory at a path, in place of any file or link that is there,
// whatever the rules are by now. With no permissions in its mode, a file keeps those that it has.
// A crash leaves the old or the new, and the new is sure to last after [SyncDir].
func (w Workspace) Restore(abs string, content []byte, mode fs.FileMode) error {
	return w.beside(abs, makeDirIn, func(dir *os.Root, name, spare string) (err error) {
		switch {
		case mode.IsDir():
			if err := dir.Mkdir(name, mode.Perm()); err != nil {
				return err
			}
			return dir.Chmod(name, mode.Perm()) // This undoes the umask.
		case mode&fs.ModeSymlink != 0:
			err = dir.Symlink(string(content), spare)
		default:
			err = create(dir, spare, content, likeness(dir, name, mode))
		}
		if err == nil {
			err = dir.Rename(spare, name)
		}
		if err != nil {
			_ = dir.Remove(spare) // It may never have existed.
		}
		return err
	})
}

// Unlink removes a file, or a link itself, whatever the rules are by now.
func (w Workspace) Unlink(abs string) error {
	return w.beside(abs, OpenDirIn, func(dir *os.Root, name, _ string) error { return dir.Remove(name) })
}

// SyncDir puts on disk what [Workspace.Restore] and [Workspace.Unlink] have done in a directory, unless it is gone.
func SyncDir(abs string) error {
	dir, err := os.OpenRoot(abs + "/.") // The dot refuses a pipe.
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.Close()
	return syncDir(dir)
}

// beside is [Workspace.inside] for a path whose last name may be a link. It enters by a spare name in the same directory.
func (w Workspace) beside(abs string, enter func(*os.Root, string) (*os.Root, error), use func(dir *os.Root, name, spare string) error) error {
	spare := filepath.Join(filepath.Dir(abs), ".keel-"+rand.Text())
	if w.Follow(spare) != spare {
		return fmt.Errorf("%s: %w", w.Show(abs), ErrChanged)
	}
	w.Opened = []Place{{spare, Write}}
	err := w.inside(spare, Write, enter, func(dir *os.Root, spare string) error {
		return use(dir, filepath.Base(abs), spare)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", w.Show(abs), cause(err))
	}
	return nil
}

// withMode is a file as it would be with another mode.
type withMode struct {
	fs.FileInfo
	mode fs.FileMode
}

func (m withMode) Mode() fs.FileMode { return m.mode }

// likeness returns what a restored file is made like. One that is gone gets the owner of its directory.
func likeness(dir *os.Root, name string, mode fs.FileMode) fs.FileInfo {
	old, err := dir.Lstat(name)
	if mode == 0 && err == nil && old.Mode().IsRegular() {
		return old
	}
	if err != nil {
		old, err = dir.Stat(".")
	}
	if mode == 0 || err != nil {
		return nil
	}
	return withMode{old, mode}
}
