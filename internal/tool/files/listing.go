package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"keel/internal/workspace"
)

// A listing is the answer to a search: rows up to the budget, and what it missed.
type listing struct {
	workspace workspace.Workspace
	rows      []string
	size      int
	full      bool
	missed    []string
}

func (l *listing) show(path string) string {
	return l.workspace.Show(filepath.Clean(path))
}

// add takes a row, and reports whether there was room for it.
func (l *listing) add(row string) bool {
	row = strings.ToValidUTF8(row, "?")
	l.size += len(row) + 1
	if l.full = l.full || l.size > budget; !l.full {
		l.rows = append(l.rows, row)
	}
	return !l.full
}

// miss notes a failure, if there was one, to read something.
func (l *listing) miss(path string, err error) {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		l.missed = append(l.missed, fmt.Sprintf("%s (%v)", l.show(path), err))
	}
}

// merge adds a listing of what comes next, and reports whether it all fitted.
func (l *listing) merge(next *listing) bool {
	for _, row := range next.rows {
		l.add(row)
	}
	l.missed = append(l.missed, next.missed...)
	l.full = l.full || next.full
	return !l.full
}

// text returns the rows, or if there are none, the message for that.
func (l *listing) text(none string) string {
	lines := l.rows
	if len(lines) == 0 {
		lines = []string{none}
	}
	if l.full {
		lines = append(lines, fmt.Sprintf("[Only the first %d are shown. Narrow the pattern or the path.]", len(l.rows)))
	}
	if len(l.missed) > 0 {
		lines = append(lines, fmt.Sprintf("[%d could not be read: %s]", len(l.missed), excerpt(strings.Join(l.missed, ", "), 0)))
	}
	return strings.Join(lines, "\n")
}
