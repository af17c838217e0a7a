// Package undo puts back the files that a run changed. It works from the run's
// events alone, and never overwrites anything that the run did not write.
package undo

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/workspace"
)

// A Plan is a run's changes, folded by file.
type Plan struct {
	ws    workspace.Workspace
	blobs *blob.Store
	files map[string]*file
	// bundled says where the versions are that have no blob of their own.
	bundled map[string]place
	// finished says that all of it has been undone once.
	finished bool
}

// A version is what a path holds at one time. The zero version is nothing.
type version struct {
	exists bool
	hash   string
	// mode has no permissions where they are not known.
	mode fs.FileMode
}

func (v version) is(other version) bool {
	if v.mode.Perm() == 0 || other.mode.Perm() == 0 || v.mode.IsDir() {
		v.mode, other.mode = v.mode.Type(), other.mode.Type()
	}
	return v == other
}

// A file is all that a run did to one path.
type file struct {
	path, abs string
	newDirs   int
	before    version
	// left holds what the run left there, and more than one version if a call's outcome is unknown.
	left []version
	// shared says that something else changed it between two of the run's changes.
	shared bool
	doubt  journal.Doubt
	// listed says that the turn names it, and undone that it has been put back.
	listed, undone bool
}

func (f *file) after() version { return f.left[len(f.left)-1] }

// changed reports whether the run may have left it other than it found it.
func (f *file) changed() bool {
	return slices.ContainsFunc(f.left, func(v version) bool { return !v.is(f.before) })
}

// Concerns reports whether [Fold] has a use for an event.
func Concerns(event journal.Event) bool {
	receipt, _ := event.Body.(journal.Receipt)
	_, undone := event.Body.(journal.Undone)
	return undone || len(receipt.Changes)+len(receipt.Planned) > 0
}

// Fold makes the plan of a run from its events.
func Fold(ws workspace.Workspace, blobs *blob.Store, events []journal.Event) (*Plan, error) {
	p := &Plan{ws: ws, blobs: blobs, files: map[string]*file{}, bundled: map[string]place{}}
	for _, event := range events {
		var err error
		switch body := event.Body.(type) {
		case journal.Receipt:
			err = p.addAll(slices.Concat(body.Planned, body.Changes), !body.Unknown, true)
		case journal.Undone:
			err = p.tick(body)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Plan) addAll(changes []journal.Change, certain, listed bool) error {
	for _, c := range changes {
		if c.Bundled == 0 {
			p.add(c, certain, listed)
			continue
		}
		inside, err := p.unbundle(c.After)
		if err != nil {
			return err
		}
		if err := p.addAll(inside, certain, false); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) add(c journal.Change, certain, listed bool) {
	before := version{!c.Created, c.Before, c.Was}
	f := p.files[c.Path]
	if f == nil {
		name := c.Path
		if c.Quoted {
			name, _ = strconv.Unquote(name) // Keel quoted it.
		}
		f = &file{path: c.Path, abs: p.locate(name), newDirs: c.NewDirs, before: before, left: []version{before}}
		p.files[c.Path] = f
	}
	if f.before.exists && f.before.mode == 0 && c.Was.IsRegular() { // Only plans have touched it so far.
		f.before.mode = c.Was
	}
	if f.shared = f.shared || !slices.ContainsFunc(f.left, before.is); certain {
		f.left = nil
	}
	f.left, f.doubt, f.listed = append(f.left, version{!c.Deleted, c.After, c.Is}), cmp.Or(f.doubt, c.Doubt), f.listed || listed
}

// tick takes note of the files that have been put back.
func (p *Plan) tick(undone journal.Undone) error {
	var more []string
	if undone.List != "" {
		list, err := p.blobs.Get(undone.List)
		if err = cmp.Or(err, json.Unmarshal(list, &more)); err != nil {
			return err
		}
	}
	for _, path := range slices.Concat(undone.Restored, more) {
		if f := p.files[path]; f != nil {
			f.undone = true
		}
	}
	p.finished = p.finished || !undone.Partial
	return nil
}

func (p *Plan) locate(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.ws.Dir, path)
}

// changed returns the files that the run changed, in order.
func (p *Plan) changed() []*file {
	files := slices.DeleteFunc(slices.Collect(maps.Values(p.files)), func(f *file) bool { return !f.changed() })
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return files
}

// pending returns those that have not been put back. With paths, it is only those at or below them.
func (p *Plan) pending(paths ...string) []*file {
	var trees []string
	for _, path := range paths {
		trees = append(trees, p.locate(path))
	}
	return slices.DeleteFunc(p.changed(), func(f *file) bool {
		return f.undone || len(paths) > 0 && !slices.Contains(paths, f.path) && !workspace.InAny(trees, f.abs)
	})
}

// Has reports whether there is a change to put back at or below one of some paths.
func (p *Plan) Has(paths ...string) bool { return len(p.pending(paths...)) > 0 }

// Count returns how many files the run changed, and how many of them have not been put back.
func (p *Plan) Count() (changed, pending int) { return len(p.changed()), len(p.pending()) }
