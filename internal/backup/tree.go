package backup

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

// addTree adds a file or a folder of the data directory. If that is a link, the user made it, and it is
// followed. A link below it may be an agent's, so it is stored as one, and nothing is read through it.
func (a *archive) addTree(name string) error {
	top, err := filepath.EvalSymlinks(filepath.Join(string(a.Home), name))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(top)
	}
	if err != nil {
		return a.miss(name, err)
	}
	dir, inner := top, "."
	if !info.IsDir() {
		dir, inner = filepath.Split(top)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return a.miss(name, err)
	}
	defer root.Close()
	return a.addEntry(root, inner, name)
}

// addEntry fails only if the archive does. It is not fs.WalkDir's, which passes over names that are not UTF-8.
func (a *archive) addEntry(root *os.Root, inner, name string) error {
	info, err := root.Lstat(inner)
	switch {
	case err != nil:
		return a.miss(name, err)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(inner)
		if err != nil {
			return a.miss(name, err)
		}
		w, err := a.create(name, info.Mode(), info.ModTime())
		if err == nil {
			_, err = io.WriteString(w, target)
		}
		return err
	case !info.IsDir() && !info.Mode().IsRegular(): // A socket or a pipe holds nothing.
		return nil
	}
	file, err := root.OpenFile(inner, os.O_RDONLY|syscall.O_NONBLOCK, 0) // It may have become a pipe.
	if err != nil {
		return a.miss(name, err)
	}
	defer file.Close()
	if info, err = file.Stat(); err != nil {
		return a.miss(name, err)
	}
	w, err := a.create(name, info.Mode()&(fs.ModeDir|fs.ModePerm), info.ModTime())
	if err != nil {
		return err
	} else if !info.IsDir() {
		_, err = io.Copy(w, io.LimitReader(file, info.Size())) // One that grows must still end.
		return err
	}
	children, err := file.Readdirnames(0)
	for _, child := range children {
		if err := a.addEntry(root, filepath.Join(inner, child), path.Join(name, child)); err != nil {
			return err
		}
	}
	return a.miss(name, err)
}

// miss records a failure to read something, unless that has been deleted meanwhile.
func (a *archive) miss(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.Unread = append(a.Unread, name+": "+err.Error())
	}
	return nil
}
