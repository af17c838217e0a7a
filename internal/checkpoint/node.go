package checkpoint

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"keel/internal/ignore"
)

// A node is a directory at a checkpoint. It never changes, and checkpoints share those that are the same.
type node struct {
	// entries are in order of their names.
	entries []entry
	// While the directory has this stamp and these rules, it has these names. Neither is stored.
	stamp stamp
	rules ignore.Rules
}

// An entry is a file, a link or a directory. The zero entry is nothing.
type entry struct {
	Name name        `json:"n"`
	Mode fs.FileMode `json:"m,omitempty"`
	// Omitted says why there is no copy of it. It is listed even so, or it would seem new once there can be one.
	Omitted omission `json:"o,omitempty"`
	Hash    string   `json:"h,omitempty"`
	Stamp   stamp    `json:"s,omitzero"`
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

// A stamp changes whenever a file does, so that one with the same stamp need not be read again.
type stamp struct {
	Size     int64  `json:"s"`
	Modified int64  `json:"m"`
	Changed  int64  `json:"c"`
	Inode    uint64 `json:"i"`
}

// trusted returns a stamp to keep. A file that changed within a tick of the file system's
// clock could change again unnoticed, so its stamp is made to match none.
func (s stamp) trusted(seen time.Time) stamp {
	tick := 20 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 { // It counts in whole seconds, or hundredths.
		tick = 2 * time.Second
	}
	if seen.Sub(time.Unix(0, s.Changed)) < tick {
		s.Changed = -1
	}
	return s
}
