package skill

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"keel/internal/lang"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

// A disk opens what skills are made of, and never waits for a pipe.
type disk interface {
	Open(path string) (*os.File, error)
	OpenDir(path string) (*os.Root, error)
}

// ownDisk is for what only the user can write, whose links are the user's.
type ownDisk struct{}

func (ownDisk) OpenDir(path string) (*os.Root, error) { return os.OpenRoot(path + "/.") }

func (ownDisk) Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, workspace.ErrSpecial
	}
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// A shelf is a directory of skills' folders.
type shelf struct {
	level Level
	dir   string
}

// An entry is a skill as it was when its file had a stamp.
type entry struct {
	Skill
	stamp stamp.Stamp
}

// list returns a shelf's skills. Those that are known and unchanged are not read again.
func (s shelf) list(from disk, known func(folder string) (entry, bool)) (entries []entry) {
	root, err := from.OpenDir(s.dir)
	var names []fs.DirEntry
	if err == nil {
		defer root.Close()
		names, err = workspace.List(root)
	}
	if err != nil && !absent(err) {
		return []entry{{Skill{Name: "*", Level: s.level, Folder: s.dir, Problem: err.Error()}, stamp.Of(s.dir)}}
	}
	for _, name := range names {
		if strings.HasPrefix(name.Name(), ".") || name.Type().IsRegular() {
			continue
		}
		folder := filepath.Join(s.dir, name.Name())
		e, ok := known(folder)
		if !ok || e.Problem != "" || e.stamp.Stale() {
			e.stamp = stamp.Of(fileIn(folder))
			e.Skill = read(from, s.level, folder).Skill
		}
		entries = append(entries, e)
	}
	return entries
}

func nothingKnown(string) (entry, bool) { return entry{}, false }

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// fileIn returns the path of a folder's SKILL.md, which some write in lower case.
func fileIn(folder string) string {
	usual, lower := filepath.Join(folder, fileName), filepath.Join(folder, strings.ToLower(fileName))
	if _, err := os.Lstat(usual); err != nil {
		if _, err := os.Lstat(lower); err == nil {
			return lower
		}
	}
	return usual
}

// read returns the skill in a folder, or one that says why it cannot load.
func read(from disk, level Level, folder string) (d Document) {
	file, err := from.Open(fileIn(folder))
	if err == nil {
		defer file.Close()
		d, err = parse(file, filepath.Base(folder))
	}
	if absent(err) {
		err = lang.Errorf("Its folder holds no SKILL.md.")
	}
	if err != nil {
		d.Name, d.Problem = cleanName(filepath.Base(folder)), err.Error()
	}
	d.Level, d.Folder = level, folder
	return d
}
