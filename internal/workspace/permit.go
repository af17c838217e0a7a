package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrOutside matches every refusal of a path that the session may not use.
var ErrOutside = errors.New("outside the workspace")

// A refusal is an [ErrOutside] that no approval can lift.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrOutside }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// An UnopenedError is an [ErrOutside] that the user can lift, by opening a place.
type UnopenedError struct {
	// Path is the one that was refused, resolved.
	Path string
	// Place is what to ask for: the path's folder, unless that is too wide.
	Place Place
}

func (e *UnopenedError) Error() string { return e.Path + " is outside the workspace" }
func (*UnopenedError) Unwrap() error   { return ErrOutside }

// kernelTrees would show a file tool the process that it runs in, which is Keel.
var kernelTrees = []string{"/proc", "/sys", "/dev"}

// permit returns the directory through which a resolved path may be used.
func (w Workspace) permit(abs string, a Access) (top string, err error) {
	switch {
	case slices.ContainsFunc(w.Closed, func(p Place) bool { return closes(p.Path, abs) && a >= p.Access }):
		return "", refuse("a rule of the user's denies this use of %s", abs)
	case Contains(w.Scratch, abs):
		return w.Scratch, nil
	case Contains(w.Files, abs) && a == Read:
		return w.Files, nil
	case Contains(w.Files, abs):
		return "", refuse("%s can only be read. Write in %s, or in $TMPDIR", abs, w.Dir)
	case Contains(w.skills(), abs) && a == Read:
		return w.skills(), nil
	case Contains(w.AgentSkills, abs) && a == Read:
		return w.AgentSkills, nil
	}
	if err := w.forbid(abs, a); err != nil {
		return "", err
	}
	if Contains(w.Dir, abs) && w.Check() == nil {
		return w.Dir, nil
	}
	return w.permitBeyond(abs, a)
}

// forbid refuses what no approval opens.
func (w Workspace) forbid(abs string, a Access) error {
	switch {
	case w.isData(abs):
		return refuse("%s is outside the workspace: it is Keel's own data, which no approval opens", abs)
	case isKey(abs):
		return refuse("%s is outside the workspace: it holds the user's keys, which no approval opens", abs)
	case a == Read:
		return nil
	case w.ReadOnly:
		return refuse("this session is read-only, so %s cannot be written. Tell the user what you would change", abs)
	case steersGit(abs):
		return refuse("%s is git's own, and could make git run code outside the sandbox. If a hook or a setting must change, that takes bash with host true", abs)
	}
	return nil
}

// steersGit reports whether a path is a .git or lies in one. The list of
// ignored files is the only one there that people edit and that runs nothing.
func steersGit(abs string) bool {
	path := strings.ToLower(filepath.ToSlash(abs)) // Some file systems ignore case.
	return strings.Contains(path+"/", "/.git/") && !strings.HasSuffix(path, "/.git/info/exclude")
}

// permitBeyond is permit for a path outside the session's own directories.
func (w Workspace) permitBeyond(abs string, a Access) (top string, err error) {
	if InAny(kernelTrees, abs) {
		return "", refuse("%s is closed to file tools. Use bash", abs)
	}
	trees := w.opened(a)
	if a == Read && !InAny(trees, abs) {
		trees = w.system()
	}
	if i := slices.IndexFunc(trees, func(tree string) bool { return Contains(tree, abs) }); i >= 0 {
		return nearestDir(trees[i]), nil
	}

	place := Place{abs, a}
	if folder := filepath.Dir(abs); !isDir(abs) && !w.wide(folder) {
		place.Path = folder
	}
	if a == Write && w.wide(place.Path) {
		return "", refuse("all of %s cannot be opened for writing, since it holds the user's home directory or Keel's data. Name a folder in it", abs)
	}
	return "", &UnopenedError{abs, place}
}

// opened lists the paths that the user has opened for an access.
func (w Workspace) opened(a Access) (paths []string) {
	for _, p := range w.Opened {
		if p.Access >= a && w.forbid(p.Path, a) == nil && !InAny(kernelTrees, p.Path) && (a == Read || !w.wide(p.Path)) {
			paths = append(paths, p.Path)
		}
	}
	if a == Read && w.readsRoot() {
		paths = append(paths, w.Root)
	}
	if a == Read && w.Repository != "" {
		paths = append(paths, w.Repository)
	}
	return paths
}

// Hidden lists what a walk down a readable tree must leave out.
func (w Workspace) Hidden() []string {
	return slices.Concat([]string{w.Data}, keys(), kernelTrees, w.closed(Read))
}

// closed lists the paths that the user has closed to exactly this access.
func (w Workspace) closed(a Access) (paths []string) {
	for _, p := range w.Closed {
		if p.Access == a {
			paths = append(paths, p.Path)
		}
	}
	return paths
}

// nearestDir returns path if it is a directory, or else the first above it.
func nearestDir(path string) string {
	for !isDir(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// closes is [Contains] for a tree that is closed, which no other spelling of its
// name may open where the file system is likely to ignore case.
func closes(tree, path string) bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		tree, path = strings.ToLower(tree), strings.ToLower(path)
	}
	return Contains(tree, path)
}

// InAny reports whether a path lies in one of some trees.
func InAny(trees []string, path string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return Contains(tree, path) })
}

func holdsAny(tree string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return Contains(tree, path) })
}
