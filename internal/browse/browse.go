// Package browse lists and searches a session's files for its owner. It goes
// through the session's workspace, so it shows what the session's tools can reach
// and nothing else.
package browse

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// A DirEntry is one entry of a directory.
type DirEntry struct {
	Path     string    `json:"path" doc:"As the session's tools take it."`
	Dir      bool      `json:"dir,omitempty"`
	Size     int64     `json:"size" doc:"In bytes; 0 for a directory."`
	Modified time.Time `json:"modified,omitzero"`
	Ignored  bool      `json:"ignored,omitempty" doc:"Git ignores it, and so does a search."`
}

// List returns a page of a directory: folders first, and then by name.
func List(ctx context.Context, ws workspace.Workspace, dir, cursor string, limit int) (store.Page[DirEntry], error) {
	skip, err := journal.SeqOf(cursor)
	if err != nil {
		return store.Page[DirEntry]{}, err
	}
	all, err := entries(ctx, ws, dir)
	page := store.Paged(all[min(skip, int64(len(all))):], limit, func(DirEntry) string { return strconv.FormatInt(skip+int64(limit), 10) })
	for i := range page.Items {
		page.Items[i].measure(ws)
	}
	return page, err
}

func entries(ctx context.Context, ws workspace.Workspace, dir string) ([]DirEntry, error) {
	all := []DirEntry{}
	err := files.Walk(ctx, ws, dir, 1, func(entry files.Entry) bool {
		file := DirEntry{Path: entry.Path, Dir: entry.Type.IsDir(), Ignored: entry.Ignored}
		if entry.Type&fs.ModeSymlink != 0 { // It may lead to a folder.
			file.measure(ws)
		}
		all = append(all, file)
		return true
	})
	slices.SortFunc(all, func(a, b DirEntry) int {
		return cmp.Or(first(a.Dir, b.Dir), strings.Compare(a.name(), b.name()), strings.Compare(a.Path, b.Path))
	})
	return all, err
}

func (f *DirEntry) name() string { return strings.ToLower(path.Base(f.Path)) }

// measure says nothing of what a link leads to if the session may not read that.
func (f *DirEntry) measure(ws workspace.Workspace) {
	abs, err := ws.Resolve(f.Path, workspace.Read)
	if err != nil {
		return
	}
	if info, err := os.Lstat(abs); err == nil {
		if f.Dir, f.Modified = info.IsDir(), info.ModTime(); !f.Dir {
			f.Size = info.Size()
		}
	}
}

// first orders what has a quality before what lacks it.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
