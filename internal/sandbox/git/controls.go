package git

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"keel/internal/workspace"
)

const (
	// maxFile bounds what is read of a file, and maxEntries of a directory.
	maxFile, maxEntries = 1 << 20, 512
	// maxControls bounds a search that a repository could make endless.
	maxControls = 4096
)

// Controls lists the files and directories that decide what the user's git runs
// in the repository at the top of a tree, if there is one. Not all of them exist.
func Controls(tree string) []string {
	var c controls
	c.worktree(tree)
	return c.paths
}

type controls struct{ paths []string }

// add lists a path and, if that is a link, where it leads. It reports whether the
// path is new.
func (c *controls) add(path string) bool {
	if len(c.paths) >= maxControls || slices.Contains(c.paths, path) {
		return false
	}
	c.paths = append(c.paths, path)
	if target, err := os.Readlink(path); err == nil {
		c.add(resolve(filepath.Dir(path), target))
	}
	return true
}

func (c *controls) worktree(top string) {
	dotGit := filepath.Join(top, ".git")
	switch info, err := os.Lstat(dotGit); {
	case err != nil:
	case info.IsDir():
		c.directory(dotGit, top)
	case read(dotGit) == nil: // A link to a directory.
		c.directory(Directory(top), top)
	case c.add(dotGit):
		c.directory(Directory(top), top)
	}
}

// directory lists the controls of a repository's own directory. Its working tree
// is at top, unless its settings say otherwise.
func (c *controls) directory(dir, top string) {
	if !c.add(filepath.Join(dir, "commondir")) {
		return
	}
	if path := filepath.Join(dir, "config.worktree"); c.add(path) {
		c.settings(path, dir, top)
	}
	if common := Common(dir); common != dir {
		c.directory(common, top)
		return
	}
	c.add(filepath.Join(dir, "hooks"))
	c.add(filepath.Join(dir, "config"))
	c.settings(filepath.Join(dir, "config"), dir, top)
	for _, entry := range list(filepath.Join(dir, "worktrees")) {
		c.directory(filepath.Join(dir, "worktrees", entry.Name()), top)
	}
	c.submodules(filepath.Join(dir, "modules"))
}

// submodules searches a directory of them, whose names may hold slashes.
func (c *controls) submodules(dir string) {
	for _, entry := range list(dir) {
		switch path := filepath.Join(dir, entry.Name()); {
		case !entry.IsDir():
		case exists(filepath.Join(path, "config")):
			c.directory(path, path)
		default:
			c.submodules(path)
		}
	}
}

// settings lists what a file of settings points to.
func (c *controls) settings(file, dir, top string) {
	for line := range bytes.Lines(read(file)) {
		key, value := setting(string(line))
		if value == "" {
			continue
		}
		switch key {
		case "worktree":
			top = resolve(dir, value)
			if dotGit := filepath.Join(top, ".git"); dotGit != dir {
				c.add(dotGit)
			}
		case "hookspath":
			c.add(resolve(top, value))
		case "path": // Of an include.
			if path := resolve(filepath.Dir(file), value); c.add(path) {
				c.settings(path, dir, top)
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

// read returns the start of a regular file, or else nil. It waits for no pipe.
func read(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	_ = file.SetReadDeadline(time.Now()) // Only a pipe that has just been put there takes one.
	content, _ := io.ReadAll(io.LimitReader(file, maxFile))
	return content
}

// list returns the first entries of a directory. The dot refuses anything else.
func list(path string) []os.DirEntry {
	dir, err := os.Open(path + "/.")
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(maxEntries)
	return entries
}
