// Package ignore says which files git would ignore, with no git and in any directory.
package ignore

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"keel/internal/workspace"
)

// maxIgnoreFile is how much of an ignore file is read.
const maxIgnoreFile = 1 << 20

// Rules are the rules that git would apply in a directory, weakest first.
type Rules []rule

// A rule is a line of an ignore file.
type rule struct {
	pattern string
	// base is the directory, with its final slash, from which the pattern
	// counts. It is empty for one that matches a name at any depth.
	base            string
	negated, forDir bool
}

// Match reports whether an entry of dir, which ends in a slash, is ignored.
func (rules Rules) Match(dir string, entry fs.DirEntry) bool {
	for _, r := range slices.Backward(rules) {
		name := entry.Name()
		if r.base != "" {
			name = dir[len(r.base):] + name
		}
		if (entry.IsDir() || !r.forDir) && doublestar.MatchUnvalidated(r.pattern, name) {
			return !r.negated
		}
	}
	return false
}

// Enter returns the rules inside dir, given those outside it. has says whether
// dir holds a name.
func (rules Rules) Enter(root *os.Root, dir string, has func(name string) bool) (Rules, error) {
	var err error
	if has(".git") { // A repository owes nothing to the one around it.
		rules, err = Rules{}.load(root, dir, ".git/info/exclude")
	}
	if err == nil && has(".gitignore") {
		rules, err = rules.load(root, dir, ".gitignore")
	}
	return rules, err
}

func (rules Rules) load(root *os.Root, dir, name string) (Rules, error) {
	file, err := workspace.OpenIn(root, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) { // In a worktree, .git is a file.
		return rules, nil
	} else if err != nil {
		return rules, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxIgnoreFile))
	rules = slices.Clip(rules) // The parent's other children share them.
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		if r, ok := parseRule(dir, line); ok {
			rules = append(rules, r)
		}
	}
	return rules, err
}

func parseRule(dir, line string) (r rule, ok bool) {
	line = strings.TrimRight(line, "\r\n")
	pattern := strings.TrimRight(line, " ")
	if strings.HasSuffix(pattern, `\`) && pattern != line {
		pattern += " "
	}
	if pattern == "" || pattern[0] == '#' {
		return rule{}, false
	}
	pattern, r.negated = strings.CutPrefix(pattern, "!")
	pattern, r.forDir = strings.CutSuffix(pattern, "/")
	if strings.Contains(pattern, "/") {
		pattern, r.base = strings.TrimPrefix(pattern, "/"), dir
	}
	if r.pattern = respelling().Replace(pattern); strings.HasSuffix(pattern, "/**") { // To git, "dir/**" is not dir itself.
		r.pattern += "/*"
	}
	return r, doublestar.ValidatePattern(r.pattern)
}

// respelling turns git's patterns into doublestar's, which has braces and no named classes.
var respelling = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
		"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t\n\r", "[:blank:]", " \t")
})

// Inherited returns the rules that reach a directory from those above it, up to
// the top of its repository or else of the workspace. That top may lie outside
// the workspace, but what is read there can only hide files. A repository of
// dotfiles in the user's home, which would hide all of them, does not count.
func Inherited(ws workspace.Workspace, start string) (rules Rules) {
	var parents []string
	private := ws.Private()
	for dir := start; !Holds(dir, ".git"); {
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(private, parent) {
			parents = slices.DeleteFunc(parents, func(p string) bool { return !workspace.Contains(ws.Dir, p) })
			break
		}
		dir, parents = parent, append(parents, parent)
	}
	for _, dir := range slices.Backward(parents) {
		if root, err := os.OpenRoot(dir); err == nil {
			// Failing to read these can only show more files.
			rules, _ = rules.Enter(root, Prefix(dir), func(name string) bool { return Holds(dir, name) })
			root.Close()
		}
	}
	return rules
}

// Prefix spells a directory as the rules take it: with forward slashes, and a final one.
func Prefix(dir string) string {
	return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/"
}

// Holds reports whether a directory has an entry of that name.
func Holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
