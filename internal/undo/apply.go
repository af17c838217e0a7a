package undo

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/workspace"
)

const (
	// writers is how many files are put back at once, so that they share the disk's syncs.
	writers = 64
	// maxKept is how many of the files that were left alone an event names.
	maxKept = 100
)

// A Wish says how much of a run to undo.
type Wish struct {
	// Partly leaves the files that are in conflict. Otherwise one such keeps all from being touched.
	Partly bool
	// Paths are the only files and directories to put back. To name them settles any doubt.
	Paths []string
}

// Apply undoes the plan. It can be repeated after a crash.
func (p *Plan) Apply(wish Wish) (journal.Undone, error) {
	for _, path := range wish.Paths {
		if path == "" || !p.Has(path) {
			return journal.Undone{}, fault.Conflict.Mark(lang.Errorf("That run has no change left to undo in %q.", path))
		}
	}
	wanted := p.pending(wish.Paths...)
	if len(wanted) == 0 && (p.finished || len(p.files) == 0) {
		return journal.Undone{}, fault.Conflict.Mark(lang.Errorf("That run has no change left to undo."))
	}
	steps, kept := p.sift(wanted, len(wish.Paths) > 0)
	if len(kept) > 0 && !wish.Partly {
		return journal.Undone{}, refusal(kept)
	}
	for _, f := range steps {
		if err := p.open(f.before, func(*io.SectionReader) error { return nil }); err != nil {
			return journal.Undone{}, lang.Errorf("Nothing was undone, because %s cannot be put back: %w", f.path, err)
		}
	}
	if err := p.putAllBack(steps, len(wish.Paths) == 0); err != nil {
		return journal.Undone{}, lang.Errorf("Undo stopped midway, and can be tried again: %w", err)
	}
	undone, err := p.account(steps, slices.Sorted(maps.Keys(kept)))
	undone.Partial = len(wish.Paths) > 0 && len(steps) < len(p.pending())
	return undone, err
}

// sift parts the files that can be put back from those in conflict. One that stays may be in another's way.
func (p *Plan) sift(files []*file, named bool) (steps []*file, kept map[string]conflict) {
	steps, kept = slices.Clone(files), map[string]conflict{}
	for known := -1; known < len(kept); {
		known = len(kept)
		removed := going(steps)
		steps = slices.DeleteFunc(steps, func(f *file) bool {
			if c := p.judge(f, removed); c != "" && (!named || !c.doubt()) {
				kept[f.path] = c
			}
			return kept[f.path] != ""
		})
	}
	return steps, kept
}

func refusal(kept map[string]conflict) error {
	paths := slices.Sorted(maps.Keys(kept))
	if !slices.ContainsFunc(paths, func(path string) bool { return !kept[path].doubt() }) {
		return fault.Conflict.Mark(lang.Errorf("Nothing was undone, because of a doubt about %s. %s Name a file or its folder to put it back all the same, or undo the others with /undo rest, keel undo --rest, or partly in the API.",
			Name(paths, 0), kept[paths[0]].explain()))
	}
	return fault.Conflict.Mark(lang.Errorf("Nothing was undone, because something else has changed %s too. To undo the other files only, use /undo rest, keel undo --rest, or partly in the API.", Name(paths, 0)))
}

// putAllBack removes what the run made before it restores the rest, which may need the same names.
func (p *Plan) putAllBack(steps []*file, whole bool) error {
	if err := p.putBack(steps, writers, func(v version) bool { return !v.exists }); err != nil {
		return err
	}
	made := slices.Clone(steps)
	for _, f := range p.files {
		if whole && !f.changed() { // It came and went, but its directories may have stayed.
			made = append(made, f)
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(going(made)))) {
		if p.ws.Follow(dir) == dir { // A link that has come since leads to somebody else's.
			_ = syscall.Rmdir(dir) // Unlike os.Remove, it takes nothing but an empty directory.
		}
	}
	if err := p.putBack(steps, 1, func(v version) bool { return v.mode.IsDir() }); err != nil {
		return err
	}
	if err := p.putBack(steps, writers, func(v version) bool { return v.exists && !v.mode.IsDir() }); err != nil {
		return err
	}
	return syncDirs(steps)
}

// syncDirs syncs the directories of some files, each once.
func syncDirs(files []*file) error {
	var group errgroup.Group
	group.SetLimit(writers)
	met := map[string]bool{}
	for _, f := range files {
		for dir, n := filepath.Dir(f.abs), f.newDirs; n >= 0 && !met[dir]; dir, n = filepath.Dir(dir), n-1 {
			met[dir] = true
			group.Go(func() error { return workspace.SyncDir(dir) })
		}
	}
	return group.Wait()
}

// putBack does so for the files whose first version is of one kind.
func (p *Plan) putBack(files []*file, atOnce int, kind func(version) bool) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, f := range files {
		if kind(f.before) {
			group.Go(func() error { return p.restore(f) })
		}
	}
	return group.Wait()
}

func (p *Plan) restore(f *file) error {
	defer workspace.Lock(f.abs)()
	switch now, _, err := p.look(f); {
	case err != nil || now.is(f.before) || now.mode.IsDir():
		return err
	case !slices.ContainsFunc(f.left, now.is):
		return lang.Errorf("%s changed just now.", f.path)
	case !f.before.exists:
		return p.ws.Unlink(f.abs)
	}
	content, err := p.read(f.before)
	if err != nil {
		return err
	}
	return p.ws.Restore(f.abs, content, f.before.mode)
}

// account returns the event, which stays small however many files there are.
func (p *Plan) account(restored []*file, kept []string) (undone journal.Undone, err error) {
	undone = journal.Undone{Restored: []string{}, Kept: kept[:min(len(kept), maxKept)], MoreKept: max(0, len(kept)-maxKept)}
	var more []string
	for _, f := range restored {
		if f.listed || len(restored) <= journal.MaxNamed {
			undone.Restored = append(undone.Restored, f.path)
		} else {
			more = append(more, f.path)
		}
	}
	if undone.MoreRestored = len(more); len(more) > 0 {
		list, _ := json.Marshal(more) // Strings always encode.
		undone.List, err = p.blobs.Put(list)
	}
	return undone, err
}

// Name tells the user of some files, besides which there are so many more.
func Name(paths []string, more int) string {
	named := strings.Join(paths[:min(len(paths), journal.MaxNamed)], ", ")
	if more += max(0, len(paths)-journal.MaxNamed); more == 0 {
		return named
	} else if named == "" {
		return lang.T("%d files", more)
	}
	return lang.T("%s and %d more", named, more)
}

// Describe says what came of undoing a turn.
func Describe(turn int, undone journal.Undone) string {
	var lines []string
	if restored := Name(undone.Restored, undone.MoreRestored); restored != "" {
		lines = append(lines, lang.T("Put back as before turn %d: %s", turn, restored))
	}
	if len(undone.Kept) > 0 {
		lines = append(lines, lang.T("Left as they are: %s", Name(undone.Kept, undone.MoreKept)))
	}
	return cmp.Or(strings.Join(lines, "\n"), lang.T("Turn %d left its files as it found them.", turn))
}
