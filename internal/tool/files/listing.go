package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"keel/internal/workspace"
)

// A Row is a path that was found, or with a Line, one of its lines.
type Row struct {
	Path string
	Line int
	Text string
}

func (r Row) String() string {
	if r.Line == 0 {
		return r.Path
	}
	return r.Path + ":" + strconv.Itoa(r.Line) + ":" + r.Text
}

// A listing is the answer to a search: rows up to the budget, and what it missed.
type listing struct {
	workspace workspace.Workspace
	// quote returns what to show of a line that matches.
	quote func(line []byte) string
	rows  []Row
	size  int
	full  bool
	// garbled says that a row's text was not UTF-8.
	garbled bool
	missed  []string
}

func (l *listing) show(path string) string {
	return l.workspace.Show(filepath.Clean(path))
}

// add takes a row, and reports whether there was room for it.
func (l *listing) add(row Row) bool {
	l.garbled = l.garbled || !utf8.ValidString(row.Text)
	row.Path, row.Text = strings.ToValidUTF8(row.Path, "?"), strings.ToValidUTF8(row.Text, "?")
	l.size += len(row.String()) + 1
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
	l.full, l.garbled = l.full || next.full, l.garbled || next.garbled
	return !l.full
}

// text returns the rows, or if there are none, the message for that.
func (l *listing) text(none string) string {
	var lines []string
	for _, row := range l.rows {
		lines = append(lines, row.String())
	}
	if len(lines) == 0 {
		lines = []string{none}
	}
	if l.full {
		lines = append(lines, fmt.Sprintf("[Only the first %d are shown. Narrow the pattern or the path.]", len(l.rows)))
	}
	if l.garbled {
		lines = append(lines, garbled)
	}
	if len(l.missed) > 0 {
		lines = append(lines, fmt.Sprintf("[%d could not be read: %s]", len(l.missed), excerpt(strings.Join(l.missed, ", "), 0)))
	}
	return strings.Join(lines, "\n")
}
