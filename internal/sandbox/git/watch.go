package git

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/workspace"
)

// plainKeys are what init, clone and the first steps after them write. In no
// section does one of them name a program.
var plainKeys = []string{
	"", "repositoryformatversion", "filemode", "bare", "logallrefupdates", "ignorecase", "precomposeunicode", "symlinks",
	"objectformat", "refstorage", "url", "fetch", "tagopt", "promisor", "partialclonefilter", "remote", "merge", "active",
	"name", "email",
}

// A Snapshot holds the controls of some repositories, by path.
type Snapshot map[string]state

type state struct {
	mode  os.FileMode
	sum   [sha256.Size]byte
	plain bool
}

// Snap records the repositories that a workspace's commands can write to: at the
// top of each of its trees, and one level down, where a clone goes.
func Snap(ws workspace.Workspace) Snapshot {
	var c controls
	for _, tree := range Trees(ws) {
		for _, entry := range list(tree) {
			if entry.IsDir() && entry.Name() != ".git" {
				c.worktree(filepath.Join(tree, entry.Name()))
			}
		}
		c.worktree(tree)
	}
	s := Snapshot{}
	for _, path := range c.paths {
		if !s.record(path) {
			continue
		}
		hooks := list(path)
		for _, hook := range hooks {
			if !strings.HasSuffix(hook.Name(), ".sample") {
				s.record(filepath.Join(path, hook.Name()))
			}
		}
		if len(hooks) == maxEntries { // A crowd could hide one.
			s[path] = state{}
		}
	}
	return s
}

// Trees lists where a workspace's commands may write, and the user may run git.
func Trees(ws workspace.Workspace) (trees []string) {
	if ws.ReadOnly {
		return nil
	}
	for _, place := range ws.Opened {
		if place.Access == workspace.Write {
			trees = append(trees, place.Path)
		}
	}
	if ws.Check() == nil {
		trees = append(trees, ws.Dir)
	}
	return trees
}

// record notes a file, or reports that the path is a directory.
func (s Snapshot) record(path string) (dir bool) {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		content := read(path)
		s[path] = state{info.Mode(), sha256.Sum256(content), plain(path, string(content))}
	}
	return err == nil && info.IsDir()
}

// Changes lists the controls that differ from before, but for those of a new
// repository that holds nothing unusual, and of one that is gone.
func (s Snapshot) Changes(before Snapshot) (paths []string) {
	for path, now := range s {
		_, replaces := before[filepath.Join(path, "config")] // A file where .git was a directory.
		if then, existed := before[path]; existed && now != then || !existed && (replaces || !now.plain) {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if _, still := s[path]; !still && filepath.Base(filepath.Dir(path)) == "hooks" && exists(filepath.Dir(filepath.Dir(path))) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// plain reports whether a new control is as git makes it for a new repository,
// submodule or worktree.
func plain(path, content string) bool {
	switch dir := filepath.Dir(path); filepath.Base(path) {
	case ".git":
		return true
	case "commondir":
		return filepath.Base(filepath.Dir(dir)) == "worktrees" && strings.TrimSpace(content) == "../.."
	case "config":
		for line := range strings.Lines(content) {
			text := strings.TrimSpace(line)
			header := strings.HasPrefix(text, "[") && strings.Index(text, "]") == len(text)-1
			key, _ := setting(text)
			submodules := key == "worktree" && strings.Contains(path, "/.git/modules/")
			if !header && !submodules && !slices.Contains(plainKeys, key) {
				return false
			}
		}
		return len(content) < maxFile
	}
	return false
}
