package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"keel/internal/workspace"
)

// A footing is the files that a helper's policy rests on. The kernel knows them
// by identity, not by name, so a helper is of no more use once one is replaced.
type footing struct {
	files map[string]os.FileInfo // Nil for one that is missing.
	// split are the directories that were granted entry by entry.
	split []string
}

func footingOf(ws workspace.Workspace, p workspace.Policy, subtracted []string) footing {
	f := footing{files: map[string]os.FileInfo{}}
	for _, path := range subtracted {
		for dir := filepath.Dir(path); workspace.InAny(p.Write, dir); dir = filepath.Dir(dir) {
			f.split = append(f.split, dir)
		}
	}
	for _, place := range ws.Closed { // A tree that is only read is split too, and its files are replaced from outside.
		dir := filepath.Dir(place.Path)
		for ; place.Access == workspace.Read && workspace.InAny([]string{ws.Dir, ws.Root}, dir) && !workspace.InAny(p.Write, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			f.split = append(f.split, dir)
		}
	}
	paths := slices.Concat([]string{ws.Dir, ws.Files, ws.Temp()}, p.Write, p.Hidden, p.Frozen, f.split)
	for _, place := range slices.Concat(ws.Opened, ws.Closed) {
		paths = append(paths, place.Path)
	}
	for _, path := range paths {
		f.files[path], _ = os.Lstat(path)
	}
	return f
}

func (f footing) holds() bool {
	for path, then := range f.files {
		now, _ := os.Lstat(path)
		if now == nil && then == nil {
			continue
		}
		if !os.SameFile(then, now) || slices.Contains(f.split, path) && !now.ModTime().Equal(then.ModTime()) {
			return false
		}
	}
	return true
}
