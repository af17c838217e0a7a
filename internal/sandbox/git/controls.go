package git

import (
	"bytes"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"keel/internal/workspace"
)

const (
	// maxFile bounds what is read of a file at once.
	maxFile = 1 << 20
	// budget bounds a search, which a command could make endless. It is a time,
	// since links can make any one step dear. Most searches take a millisecond.
	budget = 2 * time.Second
)

// Controls lists the files and directories that decide what the user's git runs
// in the repository at the top of a tree, if there is one. Not all of them exist.
// The list is partial if there was too much to look through.
func Controls(tree string) (paths []string, partial bool) {
	s := newSearch(budget)
	s.found = func(path string) { paths = append(paths, path) }
	s.worktree(tree)
	return paths, s.partial
}

// A search finds controls, a repository's own before those of its parts.
type search struct {
	found    func(path string)
	seen     map[string]bool
	deadline time.Time
	partial  bool
}

func newSearch(budget time.Duration) *search {
	return &search{seen: map[string]bool{}, deadline: time.Now().Add(budget)}
}

// spent reports whether the budget is, and so the next step must be left out.
func (s *search) spent() bool {
	late := !time.Now().Before(s.deadline)
	s.partial = s.partial || late
	return late
}

// add finds a path and, if that is a link, where it leads. It reports whether the
// path is new.
func (s *search) add(path string) bool {
	if s.seen[path] || s.spent() {
		return false
	}
	s.seen[path] = true
	s.found(path)
	if target, err := os.Readlink(path); err == nil {
		s.add(resolve(filepath.Dir(path), target))
	}
	return true
}

func (s *search) worktree(top string) {
	dotGit := filepath.Join(top, ".git")
	switch info, err := os.Lstat(dotGit); {
	case err != nil:
	case info.IsDir():
		s.directory(dotGit, top)
	case read(dotGit) == nil: // A link to a directory.
		s.directory(Directory(top), top)
	case s.add(dotGit):
		s.directory(Directory(top), top)
	}
}

// directory finds the controls of a repository's own directory. Its working tree
// is at top, unless its settings say otherwise. They count even while a commondir
// points elsewhere, since that can be taken away again.
func (s *search) directory(dir, top string) {
	if !s.add(filepath.Join(dir, "commondir")) {
		return
	}
	files := []string{filepath.Join(dir, "config"), filepath.Join(dir, "config.worktree")}
	for _, path := range append(files, filepath.Join(dir, "hooks")) {
		s.add(path)
	}
	for _, file := range files {
		s.settings(file, dir, top)
	}
	s.directory(Common(dir), top)
	for entry := range s.list(filepath.Join(dir, "worktrees")) {
		s.directory(filepath.Join(dir, "worktrees", entry.Name()), top)
	}
	s.submodules(filepath.Join(dir, "modules"))
}

// submodules searches a directory of them, whose names may hold slashes.
func (s *search) submodules(dir string) {
	for entry := range s.list(dir) {
		path := filepath.Join(dir, entry.Name())
		if !entry.IsDir() {
			continue
		}
		if _, err := os.Lstat(filepath.Join(path, "config")); err == nil {
			s.directory(path, path)
		} else {
			s.submodules(path)
		}
	}
}

// settings finds what a file of settings points to.
func (s *search) settings(file, dir, top string) {
	content, including := read(file), false
	s.partial = s.partial || len(content) == maxFile
	for line := range bytes.Lines(content) {
		key, value := setting(string(line))
		switch {
		case strings.HasPrefix(key, "["):
			including = strings.Contains(key, "[include")
		case value == "" || s.spent():
		case key == "worktree":
			top = resolve(dir, value)
			if dotGit := filepath.Join(top, ".git"); dotGit != dir {
				s.add(dotGit)
			}
		case key == "hookspath":
			s.add(resolve(top, value))
		case key == "path" && including:
			if path := resolve(filepath.Dir(file), value); s.add(path) {
				s.settings(path, dir, top)
			}
		}
	}
}

// list yields the entries of a directory, while the budget lasts.
func (s *search) list(path string) iter.Seq[os.DirEntry] {
	return func(yield func(os.DirEntry) bool) {
		dir, err := os.Open(path + "/.") // The dot refuses anything else.
		if err != nil {
			return
		}
		defer dir.Close()
		for !s.spent() {
			if next, err := dir.ReadDir(1); err != nil || !yield(next[0]) {
				return
			}
		}
	}
}

// setting splits a line of settings as git itself writes one.
func setting(line string) (key, value string) {
	key, value, _ = strings.Cut(line, "=")
	return strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t\r\n\"")
}

// Directory returns the repository's directory for the top of a working tree.
func Directory(top string) string {
	if target, ok := strings.CutPrefix(string(read(filepath.Join(top, ".git"))), "gitdir:"); ok {
		return resolve(top, strings.TrimSpace(target))
	}
	return resolve(top, ".git")
}

// Common returns the directory that a repository's shares with its worktrees.
func Common(dir string) string {
	if target := bytes.TrimSpace(read(filepath.Join(dir, "commondir"))); len(target) > 0 {
		return resolve(dir, string(target))
	}
	return dir
}

func resolve(dir, path string) string { return workspace.Workspace{Dir: dir}.Follow(path) }

// read returns the start of a regular file, or else nil.
func read(path string) []byte {
	file := open(path)
	if file == nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxFile))
	return content
}

// open opens a regular file, or else returns nil. It waits for no pipe.
func open(path string) *os.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	_ = file.SetReadDeadline(time.Now()) // Only a pipe that has just been put there takes one.
	return file
}
