// Package undo puts back the files that a run wrote. It works from the run's
// events alone, and never overwrites anything that the run did not write.
package undo

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/workspace"
)

// A Plan is a run's changes, folded by file. The zero plan is ready for events.
type Plan struct{ files map[string]*file }

// A file is all that a run did to one path.
type file struct {
	first journal.Change
	// left holds the hash of what the run left there, and more than one if a
	// call's outcome is unknown. The empty hash is no file.
	left []string
	// shared says that something else changed it between two of the run's changes.
	shared bool
}

// Add folds in the run's next event.
func (p *Plan) Add(event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Receipt:
		for _, change := range slices.Concat(body.Changes, body.Planned) {
			p.add(change, !body.Unknown)
		}
	case journal.Undone:
		maps.DeleteFunc(p.files, func(path string, _ *file) bool { return slices.Contains(body.Restored, path) })
	}
}

func (p *Plan) add(change journal.Change, certain bool) {
	if p.files == nil {
		p.files = map[string]*file{}
	}
	f := p.files[change.Path]
	if f == nil {
		f = &file{first: change, left: []string{change.Before}}
		p.files[change.Path] = f
	}
	if f.shared = f.shared || !slices.Contains(f.left, change.Before); certain {
		f.left = nil
	}
	f.left = append(f.left, change.After)
}

// A step puts one file back.
type step struct {
	journal.Change
	abs         string
	now, before []byte
}

// Apply undoes the plan. It can be repeated after a crash.
func (p *Plan) Apply(ws workspace.Workspace, blobs *blob.Store, partly bool) (journal.Undone, error) {
	if len(p.files) == 0 {
		return journal.Undone{}, fault.Conflict.Mark(lang.Errorf("That run has no change left to undo. Undo covers write and edit, and not what commands did."))
	}
	undone := journal.Undone{Restored: []string{}}
	var steps []step
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		s, intact, err := p.files[path].step(ws, blobs)
		switch {
		case err != nil:
			return undone, err
		case intact:
			steps, undone.Restored = append(steps, s), append(undone.Restored, path)
		default:
			undone.Kept = append(undone.Kept, path)
		}
	}
	if len(undone.Kept) > 0 && !partly {
		return undone, fault.Conflict.Mark(lang.Errorf("Nothing was undone, because something else has changed %s too. To undo the other files only, use /undo rest, keel undo --rest, or partly in the API.", strings.Join(undone.Kept, ", ")))
	}
	for _, s := range steps {
		unlock := workspace.Lock(s.abs)
		err := opening(ws, s.abs).Replace(s.abs, s.now, s.before)
		if unlock(); err != nil {
			return undone, lang.Errorf("Undo stopped midway, and can be tried again: %w", err)
		}
	}
	removeDirs(steps)
	return undone, nil
}

// step reports whether the file is as the run left it, or is back already.
func (f *file) step(ws workspace.Workspace, blobs *blob.Store) (s step, intact bool, err error) {
	s = step{Change: f.first, abs: filepath.FromSlash(f.first.Path)}
	if !filepath.IsAbs(s.abs) {
		s.abs = filepath.Join(ws.Dir, s.abs)
	}
	if ws.Follow(s.abs) != s.abs { // It has become a link, or lies behind one.
		return s, false, nil
	}
	if s.now, err = opening(ws, s.abs).Load(s.abs); err != nil {
		return s, false, nil //nolint:nilerr // The run left a file that could be loaded.
	}
	if !s.Created {
		if s.before, err = blobs.Get(s.Before); err != nil {
			return s, false, lang.Errorf("Nothing was undone, because %s cannot be put back: %w", s.Path, err)
		}
	}
	hash := ""
	if s.now != nil {
		hash = blob.Hash(s.now)
	}
	return s, hash == s.Before || !f.shared && slices.Contains(f.left, hash), nil
}

// removeDirs removes the directories that were made for the files, deepest
// first, unless they hold anything else by now.
func removeDirs(steps []step) {
	var dirs []string
	for _, s := range steps {
		for dir, n := filepath.Dir(s.abs), s.NewDirs; n > 0; dir, n = filepath.Dir(dir), n-1 {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Backward(dirs) {
		_ = syscall.Rmdir(dir) // Unlike os.Remove, it takes nothing but an empty directory.
	}
}

// opening lets a path be written whatever the rules are by now: the user asked.
func opening(ws workspace.Workspace, abs string) workspace.Workspace {
	ws.Opened = []workspace.Place{{Path: abs, Access: workspace.Write}}
	return ws
}

// Describe says what came of undoing a turn.
func Describe(turn int, undone journal.Undone) string {
	var lines []string
	if len(undone.Restored) > 0 {
		lines = append(lines, lang.T("Put back as before turn %d: %s", turn, strings.Join(undone.Restored, ", ")))
	}
	if len(undone.Kept) > 0 {
		lines = append(lines, lang.T("Left as they are: %s", strings.Join(undone.Kept, ", ")))
	}
	return strings.Join(lines, "\n")
}
