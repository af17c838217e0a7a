package undo

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// maxCompared is the largest file whose lines are compared.
const maxCompared = 2 << 20

// A ChangedFile is all that a run did to one path.
type ChangedFile struct {
	Path     string       `json:"path"`
	Status   string       `json:"status" enum:"added,changed,deleted"`
	Kind     string       `json:"kind" enum:"text,binary,large,link,directory" doc:"Only text and links have a diff. Large is over 2 MB."`
	Added    int          `json:"added" doc:"Lines."`
	Removed  int          `json:"removed"`
	Before   *FileVersion `json:"before,omitempty"`
	After    *FileVersion `json:"after,omitempty"`
	Undone   bool         `json:"undone,omitempty"`
	Conflict string       `json:"conflict,omitempty" doc:"Why undoing the run would leave it alone, in words."`
	Doubtful bool         `json:"doubtful,omitempty" doc:"That is only a doubt, and it is put back if it is named."`
}

// A FileVersion is a changed file at one time.
type FileVersion struct {
	Size int64  `json:"size"`
	Mode string `json:"mode,omitempty" doc:"Its permissions in octal, if they are known."`
}

// Comparable reports whether a diff of some versions is worth making.
func Comparable(versions ...[]byte) bool {
	return !slices.ContainsFunc(versions, func(v []byte) bool { return len(v) > maxCompared || !utf8.Valid(v) || bytes.IndexByte(v, 0) >= 0 })
}

// Review lists the files that the run changed, in order of their paths, as they stand now.
func (p *Plan) Review(cursor string, limit int) (store.Page[ChangedFile], error) {
	files := slices.DeleteFunc(p.changed(), func(f *file) bool { return f.path <= cursor })
	removed := going(p.pending())
	var rows []ChangedFile
	for _, f := range files[:min(len(files), limit+1)] {
		row, err := p.review(f)
		if err != nil {
			return store.Page[ChangedFile]{}, err
		}
		if !f.undone {
			c := p.judge(f, removed)
			row.Conflict, row.Doubtful = c.explain(), c.doubt()
		}
		rows = append(rows, row)
	}
	return store.Paged(rows, limit, func(last ChangedFile) string { return last.Path }), nil
}

func (p *Plan) review(f *file) (ChangedFile, error) {
	row := ChangedFile{Path: f.path, Status: "changed", Kind: "text", Undone: f.undone}
	if !f.before.exists {
		row.Status = "added"
	} else if !f.after().exists {
		row.Status = "deleted"
	}
	if err := cmp.Or(p.describe(f.before, &row.Before), p.describe(f.after(), &row.After)); err != nil {
		return row, err
	}
	switch mode := f.before.mode | f.after().mode; {
	case mode.IsDir():
		row.Kind = "directory"
	case mode&fs.ModeSymlink != 0:
		row.Kind = "link"
	case max(cmp.Or(row.Before, &FileVersion{}).Size, cmp.Or(row.After, &FileVersion{}).Size) > maxCompared:
		row.Kind = "large"
	default:
		before, after, err := p.Versions(f.path)
		if Comparable(before, after) {
			row.Added, row.Removed = countLines(string(before), string(after))
		} else {
			row.Kind = "binary"
		}
		return row, err
	}
	return row, nil
}

func (p *Plan) describe(v version, into **FileVersion) error {
	return p.open(v, func(r *io.SectionReader) error {
		if *into = (&FileVersion{Size: r.Size()}); v.mode.Perm() != 0 {
			(*into).Mode = fmt.Sprintf("%o", v.mode.Perm())
		}
		return nil
	})
}

func countLines(before, after string) (added, removed int) {
	_, hunks, _ := strings.Cut(udiff.Unified("", "", before, after), "\n@@")
	return strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
}

// Versions returns what a file held before the run and after it. Nil is no file.
func (p *Plan) Versions(path string) (before, after []byte, err error) {
	f := p.files[path]
	if f == nil {
		return nil, nil, fault.NotFound.Mark(lang.Errorf("That run did not change %q.", path))
	}
	if before, err = p.read(f.before); err == nil {
		after, err = p.read(f.after())
	}
	return before, after, err
}
