package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/workspace"
)

// A conflict is why a file is not put back: a [journal.Doubt], or one of these.
type conflict string

const (
	since   conflict = "since"
	between conflict = "between"
	blocked conflict = "blocked"
)

func (c conflict) doubt() bool { return c != "" && c != since && c != between && c != blocked }

func (c conflict) explain() string {
	switch c {
	case since:
		return lang.T("It has changed since this turn. Undo the later change first, if that was a turn's.")
	case between:
		return lang.T("Something else changed it in the middle of this turn, and that work would be lost.")
	case blocked:
		return lang.T("Something that this turn did not leave, or that is not being put back, is in its way.")
	case conflict(journal.Crowd):
		return lang.T("Another session was at work here at the same time, so the change may be that one's.")
	case conflict(journal.Crash):
		return lang.T("It changed while Keel was not running, so the change may not be this turn's.")
	case conflict(journal.Moved):
		return lang.T("It may be an ignored file under a new name, or one moved in from elsewhere, and undo would delete the only copy.")
	}
	return ""
}

// look returns what is at a file's path now. A directory is nothing to a file, and a file nothing to a directory:
// like a link or a file above it, either is only in the way.
func (p *Plan) look(f *file) (now version, obstacle string, err error) {
	for dir := filepath.Dir(f.abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			obstacle = dir
		}
	}
	info, err := os.Lstat(f.abs)
	var content []byte
	switch {
	case obstacle != "" || errors.Is(err, fs.ErrNotExist):
		return now, obstacle, nil
	case err != nil:
		return now, "", err
	case info.IsDir() != (f.before.mode | f.after().mode).IsDir():
		return now, f.abs, nil
	case info.IsDir():
		return version{exists: true, mode: fs.ModeDir}, "", nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(f.abs)
		return version{true, blob.Hash([]byte(target)), fs.ModeSymlink}, "", err
	}
	ws := p.ws
	ws.Opened = []workspace.Place{{Path: f.abs, Access: workspace.Read}} // Whatever the rules are by now: the user asked.
	content, err = ws.Load(f.abs)
	return version{true, blob.Hash(content), info.Mode().Perm()}, "", err
}

// judge says why a file cannot be put back along with those that are going, which are the ones that will be removed.
func (p *Plan) judge(f *file, going map[string]bool) conflict {
	now, obstacle, err := p.look(f)
	switch {
	case err != nil: // The run left a file that could be read.
		return since
	case now.is(f.before):
		return ""
	case !slices.ContainsFunc(f.left, now.is):
		return since
	case f.shared:
		return between
	case obstacle != "" && !holdsOnly(obstacle, going):
		return blocked
	}
	return conflict(f.doubt)
}

// going returns the paths at which undoing some files would leave nothing.
func going(files []*file) map[string]bool {
	paths := map[string]bool{}
	for _, f := range files {
		if f.before.exists {
			continue
		}
		for path, n := f.abs, f.newDirs; n >= 0; path, n = filepath.Dir(path), n-1 {
			paths[path] = true
		}
	}
	return paths
}

// holdsOnly reports whether a file, or a directory with all that is in it, is among some paths.
func holdsOnly(top string, paths map[string]bool) bool {
	return filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if !paths[path] {
			return fs.ErrExist
		}
		return err
	}) == nil
}
