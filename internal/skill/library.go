package skill

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"keel/internal/cluster"
	"keel/internal/command"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/secret"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

// projectShelves lie in a session's directory, and in those above it in its project, nearest first.
var projectShelves = []string{".keel/skills", ".agents/skills", ".claude/skills"}

// A Library finds the skills that each session has, as they are on disk now.
type Library struct {
	Home home.Dir
	// Locate returns the session that a request is about, or its like.
	Locate func(context.Context, command.Where) (journal.Created, error)
	// Reach returns a session's workspace before any rule, with no look at the disk.
	Reach func(journal.Created) workspace.Workspace
	// Workspace returns what a session may read without asking.
	Workspace func(journal.Created) (workspace.Workspace, error)
	Config    *config.Store
	Vault     *secret.Vault
	// Reserved reports whether a slash command of Keel's own has a name.
	Reserved func(name string) bool
	// Sender returns a command that sends its own line as a message.
	Sender func(name, args, help string) command.Command
	// Changing lets one request at a time change the shelves.
	Changing cluster.Mutex

	once     sync.Once
	catalogs *lru.Cache[audience, *catalog]
	entries  *lru.Cache[string, entry]
}

// An audience is the sessions that have the same skills.
type audience struct{ agent, dir, root string }

func (l *Library) audience(session journal.Created) audience {
	return audience{session.Agent, session.Dir, l.Reach(session).Root}
}

// A catalog is an audience's skills at one time.
type catalog struct {
	// skills are in order of nearness, then of their folders' names.
	skills []Skill
	index  string
	chosen []string
	// stamps are of all that the index was made from.
	stamps []stamp.Stamp
}

func (l *Library) prepare() {
	l.catalogs, _ = lru.New[audience, *catalog](32) // The sizes are positive.
	l.entries, _ = lru.New[string, entry](8192)
}

func (l *Library) settings(session journal.Created) config.Agent {
	return l.Config.Config().Agents[session.Agent]
}

// glance is [Library.survey] for each step of a run. It looks only at the shelves
// and at the few skills that the index describes, however many there are.
func (l *Library) glance(session journal.Created) *catalog {
	l.once.Do(l.prepare)
	c, ok := l.catalogs.Get(l.audience(session))
	chosen := l.settings(session).Skills
	if ok && (chosen == nil) == (c.chosen == nil) && slices.Equal(chosen, c.chosen) && !slices.ContainsFunc(c.stamps, stamp.Stamp.Stale) {
		return c
	}
	return l.survey(session)
}

// survey looks at each of a session's skills.
func (l *Library) survey(session journal.Created) *catalog {
	l.once.Do(l.prepare)
	c := &catalog{chosen: l.settings(session).Skills}
	var entries []entry
	shelves := []shelf{{Agent, l.Home.AgentSkills(session.Agent)}, {Global, l.Home.Skills()}}
	if err := workspace.Hanging(session.Dir); err != nil {
		entries = []entry{unlisted(shelf{Project, session.Dir}, err)}
	} else {
		shelves = append(shelvesOf(l.Reach(session)), shelves...)
	}
	for _, s := range shelves {
		if c.stamps = append(c.stamps, stamp.Of(s.dir)); c.stamps[len(c.stamps)-1].Exists() {
			entries = append(entries, l.list(session, s)...)
		}
	}
	var offered, broken []entry
	nearest := map[string]string{}
	for _, e := range entries {
		switch e.Description = l.Vault.Redact(e.Description); {
		case e.Problem != "":
			broken = append(broken, e)
		case nearest[e.Name] != "":
			e.Unused = lang.T("The one in %s takes its place.", nearest[e.Name])
		case c.chosen != nil && !slices.Contains(c.chosen, e.Name):
			e.Unused = lang.T("It is not among the skills of the agent %s.", session.Agent)
		default:
			if nearest[e.Name] = e.Folder; !e.Manual {
				offered = append(offered, e)
			}
		}
		c.skills = append(c.skills, e.Skill)
	}
	var described int
	c.index, described = index(offered)
	// A broken one may be a folder whose SKILL.md is about to be written.
	for _, e := range slices.Concat(offered[:described], broken[:min(len(broken), fewest)]) {
		c.stamps = append(c.stamps, e.stamp)
	}
	l.catalogs.Add(l.audience(session), c)
	return c
}

func shelvesOf(ws workspace.Workspace) (shelves []shelf) {
	if ws.Check() != nil {
		return nil
	}
	for _, dir := range ws.Lineage() {
		for _, name := range projectShelves {
			shelves = append(shelves, shelf{Project, filepath.Join(dir, name)})
		}
	}
	return shelves
}

// unlisted stands for the skills of a shelf that cannot be looked at for now.
func unlisted(s shelf, cause error) entry {
	return entry{Skill: Skill{Name: "*", Level: s.level, Folder: s.dir, Problem: cause.Error()}}
}

func (l *Library) list(session journal.Created, s shelf) []entry {
	from, err := l.diskOf(session, s.level)
	if err != nil {
		return []entry{unlisted(s, err)}
	}
	if s.level == Project { // Whether these may be read depends on who asks, and when.
		return s.list(from, nothingKnown)
	}
	entries := s.list(from, l.entries.Get)
	for _, e := range entries {
		l.entries.Add(e.Folder, e)
	}
	return entries
}

// diskOf returns the way to a level's files. A project's may be the model's or a
// stranger's work, so Keel reads no more through them than the model could.
func (l *Library) diskOf(session journal.Created, level Level) (disk, error) {
	if level == Project {
		return l.Workspace(session)
	}
	return ownDisk{}, nil
}

// find returns the skill that a name means, or else the nearest that has it.
func (c *catalog) find(name string) (Skill, error) {
	i := slices.IndexFunc(c.skills, func(s Skill) bool { return s.Name == name && s.usable() })
	if i < 0 {
		i = slices.IndexFunc(c.skills, func(s Skill) bool { return s.Name == name })
	}
	if i < 0 {
		return Skill{}, fault.NotFound.Mark(lang.Errorf("There is no skill %.80q; `keel skill list` shows them.", name))
	}
	return c.skills[i], nil
}

// open reads a skill as it is now.
func (l *Library) open(session journal.Created, s Skill) (Document, error) {
	from, err := l.diskOf(session, s.Level)
	if err != nil {
		return Document{}, err
	}
	d := read(from, s.Level, s.Folder)
	d.Unused = s.Unused
	return d, nil
}
