package checkpoint

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"

	"keel/internal/ignore"
	"keel/internal/stamp"
)

// A node is a directory at a checkpoint. It never changes, and checkpoints share those that are the same.
type node struct {
	// entries are in order of their names.
	entries []entry
	// While the directory has this stamp and this filter, it has these names. Only the entries are stored.
	stamp stamp.Mark
	filter
	// exceptions are the ignored directories that are entered for the sake of some files, such as those that git tracks.
	exceptions []name
}

// A filter says which of a directory's entries are covered.
type filter struct {
	rules ignore.Rules
	index *index
	// onlyTracked says that the directory is itself ignored.
	onlyTracked bool
}

func (f filter) equal(other filter) bool {
	return f.index == other.index && f.onlyTracked == other.onlyTracked && slices.Equal(f.rules, other.rules)
}

func (n *node) lastIndex() *index {
	if n == nil {
		return nil
	}
	return n.index
}

// An entry is a file, a link or a directory. The zero entry is nothing.
type entry struct {
	Name name        `json:"n"`
	Mode fs.FileMode `json:"m,omitempty"`
	// Omitted says why there is no copy of it. It is listed even so, or it would seem new once there can be one.
	Omitted omission   `json:"o,omitempty"`
	Hash    string     `json:"h,omitempty"`
	Stamp   stamp.Mark `json:"s,omitzero"`
	node    *node
}

type omission int

const (
	// ignored entries are not looked at. A pipe or a socket is one too.
	ignored omission = iota + 1
	// closed entries are those that the session may not read.
	closed
	// skipped entries are too large, or cannot be read. The user is told when they change.
	skipped
)

func (e entry) exists() bool  { return e.Name != "" }
func (e entry) entered() bool { return e.Mode.IsDir() && e.Omitted == 0 }

// same reports whether there is nothing to put back between two entries.
func (e entry) same(other entry) bool {
	return e.exists() == other.exists() && e.Mode == other.Mode && e.Hash == other.Hash && e.Omitted == other.Omitted &&
		(e.Omitted != skipped || e.Stamp.Size == other.Stamp.Size && e.Stamp.Modified == other.Stamp.Modified)
}

func (n *node) list() []entry {
	if n == nil {
		return nil
	}
	return n.entries
}

func (n *node) find(wanted name) entry {
	if i, ok := slices.BinarySearchFunc(n.list(), wanted, func(e entry, wanted name) int { return cmp.Compare(e.Name, wanted) }); ok {
		return n.entries[i]
	}
	return entry{}
}

// A name is that of a file, which need not be UTF-8 as JSON must.
type name string

func (n name) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(n))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

func (n *name) UnmarshalText(text []byte) error {
	unquoted, err := strconv.Unquote(`"` + string(text) + `"`)
	*n = name(unquoted)
	return err
}
