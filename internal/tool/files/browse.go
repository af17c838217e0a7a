package files

import (
	"bytes"
	"context"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"keel/internal/workspace"
)

// An Entry is a name in a directory.
type Entry struct {
	// Path is as [workspace.Workspace.Show] spells it.
	Path string
	Type fs.FileMode
	// Ignored says that git ignores it. A walk does not enter such a directory.
	Ignored bool
}

// Walk visits what glob would find in a directory, and what it would ignore there,
// down to a depth of so many levels, until visit returns false or the context ends.
// It passes over the directories below that it cannot read.
func Walk(ctx context.Context, ws workspace.Workspace, dir string, depth int, visit func(Entry) bool) error {
	dir, err := ws.Resolve(dir, workspace.Read)
	if err != nil {
		return err
	}
	root, err := ws.OpenDir(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for f := range walk(ctx, ws, root, dir, depth) {
		if f.err != nil && f.root == root && len(f.entries) == 0 {
			return f.err
		}
		for i, entry := range slices.Concat(f.entries, f.ignored) {
			if !visit(Entry{ws.Show(filepath.Clean(f.path + entry.Name())), entry.Type(), i >= len(f.entries)}) {
				return nil
			}
		}
	}
	return ctx.Err()
}

// Search returns the first lines in a workspace that hold a text in any case, as
// grep finds them, and whether there are more. If the context ends, those found by
// then come with its error.
func Search(ctx context.Context, ws workspace.Workspace, text string, redact func(string) string) (rows []Row, more bool, err error) {
	p, err := compile("(?i)" + regexp.QuoteMeta(text))
	if err != nil {
		return nil, false, err
	}
	found := &listing{workspace: ws, quote: func(line []byte) string { return p.around(bytes.TrimSpace(line), redact) }}
	err = grepTree(ctx, p, ws.Dir, found)
	return found.rows, found.full, err
}
