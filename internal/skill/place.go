package skill

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/lang"
)

// A Destination is a level to change. The zero value is the global one.
type Destination struct {
	Agent   string `json:"agent,omitempty" query:"agent" doc:"For this agent alone."`
	Project string `json:"project_dir,omitempty" query:"project_dir" doc:"For the sessions in this directory, or in the project around it. An absolute path."`
}

// A place is a shelf that can be changed.
type place struct {
	shelf
	// top is a directory above it, out of which no link may lead a change.
	top  string
	from disk
}

func (l *Library) shelfAt(ctx context.Context, to Destination) (place, error) {
	session, err := l.Locate(ctx, command.Where{Agent: to.Agent, Dir: to.Project})
	switch {
	case err != nil:
		return place{}, err
	case to.Agent != "" && to.Project != "":
		return place{}, fault.Invalid.Mark(lang.Errorf("A skill is for an agent or for a project, not both."))
	case to.Project == "":
		return l.ownShelf(to.Agent), nil
	}
	lineage := l.Reach(session).Lineage()
	session.Dir = lineage[len(lineage)-1]
	ws, err := l.Workspace(session)
	if err == nil {
		err = fault.Invalid.Mark(ws.Check())
	}
	return place{shelf{Project, filepath.Join(session.Dir, projectShelves[0])}, session.Dir, ws}, err
}

// ownShelf returns an agent's, or with "" that of all.
func (l *Library) ownShelf(agent string) place {
	s := shelf{Global, l.Home.Skills()}
	if agent != "" {
		s = shelf{Agent, l.Home.AgentSkills(agent)}
	}
	return place{s, s.dir, ownDisk{}}
}

// slots returns a function that names the folder for a skill, and says whether it is there.
func (p place) slots() func(name string) (folder string, taken bool) {
	entries := p.list(p.from, nothingKnown)
	return func(name string) (string, bool) {
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.Name == name }); i >= 0 {
			return filepath.Base(entries[i].Folder), true
		}
		_, err := os.Lstat(filepath.Join(p.dir, name))
		return name, err == nil
	}
}

// change gives a function the shelf, and a hidden folder in it that is gone afterwards.
func (p place) change(do func(root *os.Root, work string) error) error {
	const prefix = ".keel-"
	root, err := p.enter()
	if err != nil {
		return fault.Invalid.Mark(lang.Errorf("%s cannot be changed: %w", p.dir, err))
	}
	defer root.Close()
	sweep(root, prefix)
	work := prefix + rand.Text()
	if err := root.Mkdir(work, 0o700); err != nil {
		return err
	}
	return errors.Join(do(root, work), root.RemoveAll(work))
}

func (p place) enter() (*os.Root, error) {
	if err := os.MkdirAll(p.top, 0o700); err != nil {
		return nil, err
	}
	top, err := os.OpenRoot(p.top)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	below := filepath.Join(".", strings.TrimPrefix(p.dir, p.top))
	if err := top.MkdirAll(below, 0o755); err != nil {
		return nil, err
	}
	return top.OpenRoot(below)
}

// shelfLife is how long unfinished work is kept.
const shelfLife = time.Hour

// sweep removes what was left unfinished under names with a prefix.
func sweep(root *os.Root, prefix string) {
	names, _ := fs.Glob(root.FS(), prefix+"*") // The pattern is well formed.
	for _, name := range names {
		if info, err := root.Lstat(name); err == nil && time.Since(info.ModTime()) > shelfLife {
			_ = root.RemoveAll(name) // The next sweep tries again.
		}
	}
}

// A move is a folder to copy, and the name that it gets on a shelf.
type move struct{ source, folder string }

// put installs all of some skills, or none. Each is whole on disk before it gets
// its name, and takes the place of an old one in one step.
func (p place) put(moves []move) error {
	return p.change(func(root *os.Root, work string) error {
		for _, m := range moves {
			if err := unpacker(root, filepath.Join(work, m.folder), true).Folder(m.source); err != nil {
				return err
			}
		}
		for i, m := range moves {
			if err := swap(root, filepath.Join(work, m.folder), m.folder); err != nil {
				for _, done := range moves[:i] {
					err = errors.Join(err, swap(root, done.folder, filepath.Join(work, done.folder)))
				}
				return err
			}
		}
		return nil
	})
}

// swap renames from to to. What had that name gets the other.
func swap(root *os.Root, from, to string) error {
	if _, err := root.Lstat(to); err != nil {
		return root.Rename(from, to)
	}
	if exchange(root, from, to) == nil {
		return nil
	}
	aside := from + ".old" // Not every file system can exchange.
	if err := root.Rename(to, aside); err != nil {
		return err
	}
	if err := root.Rename(from, to); err != nil {
		return errors.Join(err, root.Rename(aside, to))
	}
	return root.Rename(aside, from)
}

// exchange swaps two names in one step.
func exchange(root *os.Root, a, b string) error {
	var dirs [2]int
	for i, name := range []string{a, b} {
		dir, err := root.Open(filepath.Dir(name) + "/.")
		if err != nil {
			return err
		}
		defer dir.Close()
		dirs[i] = int(dir.Fd())
	}
	return exchangeAt(dirs[0], filepath.Base(a), dirs[1], filepath.Base(b))
}

func (l *Library) remove(ctx context.Context, name string, from Destination) error {
	p, err := l.shelfAt(ctx, from)
	if err != nil {
		return err
	}
	l.Changing.Lock()
	defer l.Changing.Unlock()
	folder, there := p.slots()(cleanName(name))
	if !there || folder == "" {
		return fault.NotFound.Mark(lang.Errorf("There is no skill %.80q in %s; `keel skill list` shows the level of each.", name, p.dir))
	}
	return p.change(func(root *os.Root, work string) error { return root.Rename(folder, filepath.Join(work, folder)) })
}
