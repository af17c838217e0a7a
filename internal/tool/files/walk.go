package files

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"keel/internal/ignore"
	"keel/internal/workspace"
)

// A folder is a directory met on a walk.
type folder struct {
	// root is open until the walk moves on, and nil if it could not be opened.
	root *os.Root
	// path is absolute, with forward slashes and a final one.
	path string
	// entries are those that git would not ignore, in order, and ignored the rest.
	entries, ignored []fs.DirEntry
	// err says why entries may be missing, or ignored ones present.
	err error
}

// walk yields a resolved directory, and then in order those below it, down to a
// depth of so many levels. It follows no link, and leaves out what is closed.
func walk(ctx context.Context, ws workspace.Workspace, root *os.Root, dir string, depth int) iter.Seq[folder] {
	return func(yield func(folder) bool) {
		w := walker{hidden: map[string][]string{}, yield: func(f folder) bool { return ctx.Err() == nil && yield(f) }}
		for _, path := range ws.Hidden() {
			parent := ignore.Prefix(filepath.Dir(path))
			w.hidden[parent] = append(w.hidden[parent], filepath.Base(path))
		}
		w.descend(root, ignore.Prefix(dir), ignore.Inherited(ws, dir), depth)
	}
}

type walker struct {
	// hidden has, for a folder's path, the names in it that are closed to the session.
	hidden map[string][]string
	yield  func(folder) bool
}

func (w walker) descend(root *os.Root, path string, rules ignore.Rules, depth int) bool {
	entries, err := workspace.List(root)
	if err == nil {
		rules, err = rules.Enter(root, path, func(name string) bool {
			return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
		})
	}
	f, hidden := folder{root: root, path: path, entries: entries[:0], err: err}, w.hidden[path]
	for _, entry := range entries {
		switch {
		case entry.Name() == ".git" || slices.Contains(hidden, entry.Name()):
		case rules.Match(path, entry):
			f.ignored = append(f.ignored, entry)
		default:
			f.entries = append(f.entries, entry)
		}
	}
	more := w.yield(f)

	for _, entry := range f.entries {
		if !more || depth == 1 || !entry.IsDir() {
			continue
		}
		below := path + entry.Name() + "/"
		child, err := workspace.OpenDirIn(root, entry.Name())
		if err != nil {
			more = w.yield(folder{path: below, err: err})
			continue
		}
		more = w.descend(child, below, rules, depth-1)
		child.Close()
	}
	return more
}
