// Package workspace decides what a path means and who may touch it. Every
// tool, the sandbox and the file API ask the same [Workspace], so they agree.
package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"keel/internal/lang"
)

// A Workspace is the part of the file system that one session may use. All of
// its paths are absolute and hold no symbolic link.
type Workspace struct {
	// Dir is the session's directory, which it may read and write.
	Dir string
	// Files holds results too large to show the model whole. The session may
	// read it. It is created on first use.
	Files string
	// Scratch holds the temp and cache directories of the session's commands,
	// which may read and write it. Sessions with the same Dir share it. It is
	// created on first use.
	Scratch string
	// Data is Keel's own data directory. Nothing in it may be touched, except
	// for the directories above.
	Data string
}

// tempName is the directory in Scratch that $TMPDIR names.
const tempName = "tmp"

// Temp returns the directory that $TMPDIR names.
func (w Workspace) Temp() string { return filepath.Join(w.Scratch, tempName) }

// An Access is a way of using a path.
type Access int

// The accesses. Write includes Read.
const (
	Read Access = iota
	Write
)

// ErrOutside matches every refusal of a path that the session may not use.
var ErrOutside = errors.New("outside the workspace")

// A refusal is an [ErrOutside] in words of its own.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrOutside }

// Check reports why the session may not use its own Dir, if that is so: access
// to all of it would hand over the user's keys, or Keel's.
func (w Workspace) Check() error {
	switch {
	case Contains(w.Dir, realHome()):
		return refusal(lang.T("Keel does not work in %s, because that would open your whole home directory, keys included, to the model. Start it in a project's folder instead.", w.Dir))
	case Contains(w.Dir, w.Data):
		return refusal(lang.T("Keel does not work in %s, because that would open its own data (%s) to the model. Start it in another folder, or move the data with KEEL_HOME.", w.Dir, w.Data))
	case Contains(w.Data, w.Dir) && !Contains(filepath.Join(w.Data, "workspace"), w.Dir):
		return refusal(lang.T("Keel does not work in %s, because that is part of its own data. Start it in a project's folder instead.", w.Dir))
	}
	return nil
}

// Private lists the trees that no wider grant may include: Keel's data and the
// user's home directory.
func (w Workspace) Private() []string {
	return []string{w.Data, realHome()}
}

// permit returns the directory of the workspace through which a resolved path
// may be used.
func (w Workspace) permit(abs string, a Access) (string, error) {
	switch {
	case Contains(w.Scratch, abs):
		return w.Scratch, nil
	case Contains(w.Files, abs) && a == Read:
		return w.Files, nil
	}
	if err := w.Check(); err != nil {
		return "", err
	}
	switch {
	case Contains(w.Dir, abs):
		return w.Dir, nil
	case a == Read:
		return "", refusal(fmt.Sprintf("%s is outside the workspace. You can read in %s, in %s (temporary files) and in %s (saved results)", abs, w.Dir, w.Scratch, w.Files))
	default:
		return "", refusal(fmt.Sprintf("%s is outside the writable workspace. You can write in %s and in %s (temporary files)", abs, w.Dir, w.Scratch))
	}
}

// Contains reports whether path is dir or lies under it. Both must be clean.
// The empty dir contains nothing.
func Contains(dir, path string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(dir, separator))
}
