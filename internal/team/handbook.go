package team

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"keel/internal/agent"
	"keel/internal/blob"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

// The handbooks, which lie in the top of a project's directory.
const (
	leaderFile = "LEADER.md"
	slotsFile  = "SLOTS.md"
	// maxHandbook limits the bytes of each.
	maxHandbook = 32 << 10
)

// A Handbook is LEADER.md or SLOTS.md.
type Handbook struct {
	Name     string `json:"name" enum:"LEADER.md,SLOTS.md"`
	Path     string `json:"path"`
	Exists   bool   `json:"exists"`
	Text     string `json:"text"`
	Revision string `json:"revision" doc:"Names this text. Empty if there is no file."`
	Problem  string `json:"problem,omitempty" doc:"Why it is not in use: it cannot be read, or is malformed at a line."`
}

// A HandbookEdit is a handbook's new text.
type HandbookEdit struct {
	Text     string `json:"text"`
	Revision string `json:"revision" doc:"The one that was read. If the file has another by now, the answer is 409 and nothing changes."`
}

// books are a directory's handbooks at one time. They are never changed.
type books struct {
	leader, slots Handbook
	roles         []WorkerRole

	version config.Version
	stamps  []stamp.Stamp
}

func (b *books) missing() bool { return !b.leader.Exists && !b.slots.Exists }

func (b *books) role(name string) (WorkerRole, bool) {
	if i := slices.IndexFunc(b.roles, func(r WorkerRole) bool { return sameName(r.Name, name) }); i >= 0 {
		return b.roles[i], true
	}
	return WorkerRole{}, false
}

func (b *books) roleNames() string {
	names := make([]string, len(b.roles))
	for i, role := range b.roles {
		names[i] = role.Name
	}
	return strings.Join(names, ", ")
}

// A shelf reads handbooks, and keeps them for as long as their files and the settings stay the same.
type shelf struct {
	config     *config.Store
	workspace  func(journal.Created) (workspace.Workspace, error)
	checkModel func(string) error
	// kept has the books of each directory, for each agent.
	kept sync.Map
}

func placeOf(s journal.Session) journal.Created {
	return journal.Created{Dir: s.Dir, Project: s.ProjectID, Agent: s.Agent}
}

func (s *shelf) of(place journal.Created) *books {
	place.Dir, place.Worktree = place.Origin(), journal.Worktree{} // A copy would not be live.
	if err := workspace.Hanging(place.Dir); err != nil {
		return &books{leader: Handbook{Name: leaderFile, Exists: true, Problem: err.Error()}, slots: Handbook{Name: slotsFile, Exists: true, Problem: err.Error()}}
	}
	key := [2]string{place.Dir, place.Agent}
	if kept, ok := s.kept.Load(key); ok {
		b := kept.(*books)
		if b.leader.Problem+b.slots.Problem == "" && b.version == s.config.Version() && !slices.ContainsFunc(b.stamps, stamp.Stamp.Stale) {
			return b
		}
	}
	b := &books{version: s.config.Version(), stamps: []stamp.Stamp{stamp.Of(filepath.Join(place.Dir, leaderFile)), stamp.Of(filepath.Join(place.Dir, slotsFile))}}
	if b.leader, b.slots = s.read(place, leaderFile), s.read(place, slotsFile); b.slots.Problem == "" {
		var err error
		if b.roles, err = parseSlots(b.slots.Text, s.checkModel); err != nil {
			b.slots.Problem = err.Error()
		}
	}
	s.kept.Store(key, b)
	return b
}

func (s *shelf) read(place journal.Created, name string) Handbook {
	h := Handbook{Name: name, Path: filepath.Join(place.Dir, name)}
	if _, err := os.Lstat(h.Path); errors.Is(err, fs.ErrNotExist) {
		return h
	}
	ws, err := s.workspace(place)
	if err == nil {
		h.Text, err = agent.ReadInstructions(ws, h.Path)
	}
	if err != nil {
		h.Text, err = "", lang.Errorf("%s cannot be read: %w", name, err)
	}
	if err = cmp.Or(err, checkText(name, h.Text)); err != nil {
		h.Problem = err.Error()
	}
	h.Exists, h.Revision = true, blob.Hash([]byte(h.Text))
	return h
}

func checkText(name, text string) error {
	switch {
	case len(text) > maxHandbook:
		return fault.Invalid.Mark(lang.Errorf("%s is over %d KB; move the details to other files, and name those.", name, maxHandbook>>10))
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return fault.Invalid.Mark(lang.Errorf("%s must be text.", name))
	}
	return nil
}

// save writes a handbook for the user, unless it is malformed or the file is no longer as it was read.
func (s *shelf) save(place journal.Created, name string, edit HandbookEdit) (Handbook, error) {
	text := snip.Newlines(strings.TrimPrefix(edit.Text, "\ufeff"))
	err := checkText(name, text)
	if err == nil && name == slotsFile {
		_, err = parseSlots(text, s.checkModel)
	}
	ws, unknown := s.workspace(place)
	if err = cmp.Or(err, unknown); err != nil {
		return Handbook{}, err
	}
	path := filepath.Join(place.Dir, name)
	defer workspace.Lock(ws.Follow(path))()
	switch now := s.read(place, name); {
	case now.Problem != "" && now.Text == "": // What cannot be read is not overwritten, and a link out is not followed.
		return now, fault.Conflict.Mark(errors.New(now.Problem))
	case now.Revision != edit.Revision:
		return now, fault.Conflict.Mark(lang.Errorf("%s has been changed elsewhere, so this was not saved. Copy what you typed, and reload.", name))
	}
	ws.ReadOnly = false
	if err := ws.WriteFile(path, []byte(text)); err != nil {
		return Handbook{}, fault.Conflict.Mark(err)
	}
	return s.read(place, name), nil
}
