package journal

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"keel/internal/store"
)

// A Change is a file that a call made, altered or deleted. What a link holds is where it leads.
type Change struct {
	Path    string `json:"path" doc:"As the file API takes it. A directory's ends in a slash."`
	Quoted  bool   `json:"quoted,omitempty" doc:"The path is not UTF-8, and is given as a quoted string of Go's."`
	Created bool   `json:"created,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
	NewDirs int    `json:"new_dirs,omitempty" doc:"How many directories were made for it."`
	Before  string `json:"before,omitempty" doc:"The hash of what it held."`
	After   string `json:"after,omitempty" doc:"The hash of what was written."`
	// A plan that leaves a file's mode alone has neither.
	Was     fs.FileMode `json:"was,omitempty" doc:"Its type and permissions before the call, as Go's fs.FileMode."`
	Is      fs.FileMode `json:"is,omitempty" doc:"Those after it."`
	Found   bool        `json:"found,omitempty" doc:"A checkpoint found it, and no plan said so beforehand."`
	Doubt   Doubt       `json:"doubt,omitempty" enum:"crowd,crash,moved" doc:"Why putting it back may destroy what was not the call's."`
	Bundled int         `json:"bundled,omitempty" doc:"It has no path, and stands for so many changes, which are stored together under after."`
}

// A Doubt is a reason to put a file back only if the user names it.
type Doubt string

// The doubts.
const (
	// Crowd says that another session was at work in the directory at the same time.
	Crowd Doubt = "crowd"
	// Crash says that the file changed while Keel was not running.
	Crash Doubt = "crash"
	// Moved says that a new file may be one of which there is no copy, under a new name.
	Moved Doubt = "moved"
)

// Paths returns the paths of some changes in order, and counts those that are bundled.
func Paths(changes []Change) (paths []string, more int) {
	for _, c := range changes {
		if more += c.Bundled; c.Bundled == 0 {
			paths = append(paths, c.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), more
}

// MaxNamed is how many files a sentence names.
const MaxNamed = 20

// Name tells a model of some files, besides which there are so many more.
func Name(paths []string, more int) string {
	named := paths[:min(len(paths), MaxNamed)]
	if more += len(paths) - len(named); more > 0 {
		named = append(slices.Clip(named), fmt.Sprintf("%d files that are not named here", more))
	}
	return strings.Join(named, ", ")
}

// Wrote lists the headings of a session's turns that changed files, latest first.
func (j *Journal) Wrote(ctx context.Context, session, cursor string, limit int) (store.Page[Heading], error) {
	return j.headings(ctx, session, "wrote", cursor, limit)
}

// LastToWrite returns the latest runs that changed files, in a session or else in any that works in a directory.
func (j *Journal) LastToWrite(ctx context.Context, session, dir string, undoneToo bool, limit int) ([]RunID, error) {
	where, place := `session_id = $1`, session
	if session == "" { // Few runs have written, so it starts from those.
		where, place = `EXISTS (SELECT 1 FROM sessions WHERE id = session_id AND dir = $1)`, dir
	}
	return store.All(ctx, j.db, func(row store.Row) (id RunID, err error) {
		err = row.Scan(&id.Session, &id.Number)
		return id, err
	},
		`SELECT session_id, number FROM runs WHERE wrote AND ($2 OR undone_seq IS NULL) AND `+where+`
		ORDER BY (SELECT at FROM events WHERE session_id = runs.session_id AND seq = first_seq) DESC, number DESC LIMIT $3`, place, undoneToo, limit)
}
