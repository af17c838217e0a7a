// Package workspace decides what a path means and who may touch it. Every
// tool, the sandbox and the file API ask the same [Workspace], so they agree.
package workspace

import (
	"path/filepath"
	"strings"

	"keel/internal/lang"
)

// A Workspace is the part of the file system that one session may use. All of
// its paths are absolute and hold no symbolic link.
type Workspace struct {
	// Dir is the session's directory, which it may read and write.
	Dir string
	// Root is the directory of the session's project, which is Dir or lies above it. The session may read it.
	Root string
	// Origin is set if Dir is a worktree of that checkout. The session may then read their Repository.
	Origin, Repository string
	// Files holds attachments, and results too large to show the model whole.
	// The session may read it. It is created on first use.
	Files string
	// Scratch holds the temp and cache directories of the session's commands,
	// which may read and write it. Sessions with the same Dir share it. It is
	// created on first use.
	Scratch string
	// Data is Keel's own data directory. Nothing in it may be touched, except
	// for the directories above and the skills.
	Data string
	// AgentSkills holds the skills of the session's agent, which it may read.
	AgentSkills string
	// NoSkills closes the skills that all agents share.
	NoSkills bool

	// Opened are the places that the user has allowed besides, and Closed those
	// that the user has denied, which outrank everything else. To close reading
	// is to close writing too.
	Opened, Closed []Place
	// Guarded are kept from commands where the sandbox can do that at no cost to the paths around them.
	Guarded []string
	// ReadOnly leaves nothing writable but Scratch.
	ReadOnly bool
	// Trusted says that the user lets the session run anything, unconfined.
	Trusted bool
}

// A Place is a file or a tree, and a way of using it.
type Place struct {
	Path   string
	Access Access
}

// An Access is a way of using a path.
type Access int

// The accesses. Write includes Read.
const (
	Read Access = iota
	Write
)

// tempName is the directory in Scratch that $TMPDIR names.
const tempName = "tmp"

// Temp returns the directory that $TMPDIR names.
func (w Workspace) Temp() string { return filepath.Join(w.Scratch, tempName) }

func (w Workspace) skills() string {
	if w.NoSkills {
		return ""
	}
	return filepath.Join(w.Data, "skills")
}

// Check reports why the session has no blanket access to its own Dir, if that
// is so: that would hand over the user's keys, or Keel's.
func (w Workspace) Check() error {
	switch {
	case Contains(w.Dir, realHome()):
		return lang.Errorf("Keel has no blanket access to %s, because that would open your whole home directory, keys included, to the model. It asks for each folder that it needs; start it in a project's folder to be asked less.", w.Dir)
	case Contains(w.Dir, w.Data):
		return lang.Errorf("Keel has no blanket access to %s, because that would open its own data (%s) to the model. It asks for each folder that it needs; start it in another folder, or move the data with KEEL_HOME, to be asked less.", w.Dir, w.Data)
	case w.isData(w.Dir):
		return lang.Errorf("Keel has no access to %s, because that is part of its own data. Start it in a project's folder instead.", w.Dir)
	case isKey(w.Dir):
		return lang.Errorf("Keel has no access to %s, because that holds your keys. Start it in a project's folder instead.", w.Dir)
	}
	return nil
}

// Lineage returns the directories whose instructions and skills the session has, nearest
// first: its own, and those above it as far as its project's.
func (w Workspace) Lineage() []string {
	dirs := []string{w.Dir}
	for dir := w.Dir; dir != w.Root && w.readsRoot(); dirs = append(dirs, dir) {
		dir = filepath.Dir(dir)
	}
	return dirs
}

// readsRoot reports whether the session may read above its directory. It gets no more than one at the top would.
func (w Workspace) readsRoot() bool {
	return w.Root != w.Dir && Contains(w.Root, w.Dir) && Workspace{Dir: w.Root, Data: w.Data}.Check() == nil
}

// isData reports whether a path is Keel's own. The default workspace is the user's, and a worktree its session's.
func (w Workspace) isData(path string) bool {
	return closes(w.Data, path) && !Contains(filepath.Join(w.Data, "workspace"), path) && (w.Origin == "" || !Contains(w.Dir, path))
}

// Private lists the trees that are never opened in passing: Keel's data and the
// user's home directory.
func (w Workspace) Private() []string {
	return []string{w.Data, realHome()}
}

// wide reports whether a tree holds all of a private one.
func (w Workspace) wide(tree string) bool { return holdsAny(tree, w.Private()) }

// Contains reports whether path is dir or lies under it. Both must be clean.
// The empty dir contains nothing.
func Contains(dir, path string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(dir, separator))
}

// WithCopies returns some places, and for each that is in a worktree's origin the same place in the worktree.
func (w Workspace) WithCopies(places []Place) []Place {
	for _, p := range places {
		if path := w.Follow(p.Path); Contains(w.Origin, path) {
			places = append(places, Place{w.Dir + strings.TrimPrefix(path, w.Origin), p.Access})
		} else if w.Origin != "" && Contains(path, w.Origin) {
			places = append(places, Place{w.Dir, p.Access})
		}
	}
	return places
}
