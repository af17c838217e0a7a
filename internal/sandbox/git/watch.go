package git

import (
	"cmp"
	"crypto/sha256"
	"io"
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
	"objectformat", "refstorage", "url", "fetch", "tagopt", "promisor", "partialclonefilter", "remote", "merge", "rebase", "active",
	"name", "email",
}

// A Snapshot holds the controls of some repositories.
type Snapshot struct {
	// Partial says that there was too much to look through, so a change could hide.
	Partial bool
	files   map[string]state
}

type state struct {
	mode  os.FileMode
	sum   string
	plain bool
}

// Snap records the repositories that a workspace's commands can write to: at the
// top of each of its trees, and then one level down, where a clone goes.
func Snap(ws workspace.Workspace) Snapshot { return newSearch(budget).snap(Trees(ws)) }

func (s *search) snap(trees []string) Snapshot {
	files := map[string]state{}
	record := func(path string) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			files[path] = state{info.Mode(), cmp.Or(gist(path), s.sum(path)), plain(path)}
		}
	}
	s.found = func(path string) {
		record(path)
		for hook := range s.list(path) {
			if !strings.HasSuffix(hook.Name(), ".sample") {
				record(filepath.Join(path, hook.Name()))
			}
		}
	}
	for _, tree := range trees {
		s.worktree(tree)
	}
	for _, tree := range trees {
		for entry := range s.list(tree) {
			if entry.IsDir() && entry.Name() != ".git" {
				s.worktree(filepath.Join(tree, entry.Name()))
			}
		}
	}
	return Snapshot{s.partial, files}
}

// sum hashes all of a file, while the budget lasts.
func (s *search) sum(path string) string {
	file, hash := open(path), sha256.New()
	if file == nil {
		return ""
	}
	defer file.Close()
	for !s.spent() {
		if _, err := io.CopyN(hash, file, maxFile); err != nil {
			break
		}
	}
	return string(hash.Sum(nil))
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

// gist hashes a repository's settings less what branches track, which everyday
// commands change. It is empty for another file, or one whose lines run on.
func gist(path string) string {
	if filepath.Base(path) != "config" {
		return ""
	}
	content := string(read(path))
	if len(content) == maxFile || strings.Contains(content, "\\\n") || strings.Contains(content, "\\\r") {
		return ""
	}
	hash, section, ofBranch := sha256.New(), [sha256.Size]byte{}, false
	for line := range strings.Lines(content) {
		header := strings.HasPrefix(strings.TrimSpace(line), "[")
		if header {
			section = sha256.Sum256([]byte(line))
			ofBranch = strings.HasPrefix(line, `[branch "`) && strings.HasSuffix(line, "\"]\n") && strings.Count(line, `"`) == 2
		}
		key, value := setting(line)
		tracks := key == "merge" || key == "rebase" || key == "remote" && !strings.ContainsAny(value, `/:\`)
		if !ofBranch || !header && !tracks {
			hash.Write(append(section[:], line...))
		}
	}
	return string(hash.Sum(nil))
}

// Changes lists the controls that differ from before, but for those of a new
// repository that holds nothing unusual, and of one that is gone.
func (s Snapshot) Changes(before Snapshot) (paths []string) {
	for path, now := range s.files {
		_, replaces := before.files[filepath.Join(path, "config")] // A file where .git was a directory.
		if then, existed := before.files[path]; existed && now != then || !existed && (replaces || !now.plain) {
			paths = append(paths, path)
		}
	}
	for path := range before.files {
		hooks := filepath.Dir(path)
		if _, still := s.files[path]; !still && !s.Partial && filepath.Base(hooks) == "hooks" && workspace.Unlinked(filepath.Dir(hooks)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// plain reports whether a new control is as git makes it for a new repository,
// submodule or worktree.
func plain(path string) bool {
	switch dir := filepath.Dir(path); filepath.Base(path) {
	case ".git":
		return true
	case "commondir":
		return filepath.Base(filepath.Dir(dir)) == "worktrees" && strings.TrimSpace(string(read(path))) == "../.."
	case "config":
		content := string(read(path))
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
