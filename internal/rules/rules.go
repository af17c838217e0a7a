// Package rules holds an agent to what a project's own file says: what it may not change
// unasked, and which commands must pass. Whoever wrote that file is not trusted. It can
// only narrow what a session does, and its commands are judged as the model's are, in the sandbox.
package rules

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/workspace"
)

// Path is where a project has its rules.
const Path = ".keel/rules.toml"

// A File is a project's rules.
type File struct {
	// MaxReferences is how many a symbol may have and be changed unasked. Zero is no limit.
	MaxReferences int          `toml:"max_references"`
	Protect       []Protection `toml:"protect"`
	Before        []Command    `toml:"before"`
	After         []Command    `toml:"after"`
	End           []Command    `toml:"end"`
}

// A Protection keeps some paths as they are.
type Protection struct {
	Paths  []string `toml:"paths"`
	Reason string   `toml:"reason"`
}

// A Command must succeed.
type Command struct {
	Run string `toml:"run"`
	// Tools and Paths choose the calls that it goes with. Without them it goes with all.
	Tools   []string `toml:"tools"`
	Paths   []string `toml:"paths"`
	Timeout int      `toml:"timeout"`
}

// Rules are those that bind a session. The zero value has none.
type Rules struct {
	File
	// Root is the directory that their paths start from.
	Root string
	// Problem is why the file cannot be used. Nothing may then be changed.
	Problem error
}

// Of reads the rules of a workspace: the nearest at or above its directory, within its project.
// A worktree has those of its origin, since its own copy may be old, or missing.
func Of(ws workspace.Workspace) (r Rules) {
	if ws.Origin != "" {
		if r = Of(workspace.Workspace{Dir: ws.Origin, Data: ws.Data}); r.Root != "" {
			r.Root = ws.Dir
		}
		return r
	}
	for _, dir := range ws.Lineage() {
		file := filepath.Join(dir, filepath.FromSlash(Path))
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || workspace.Contains(ws.Data, file) && !workspace.Contains(ws.Data, dir) {
			continue
		}
		text, err := read(ws, file)
		if err == nil {
			r.File, err = parse(text)
		}
		if r.Root = dir; err != nil {
			if line := config.LineOf(err, text); line > 0 {
				file += ":" + strconv.Itoa(line)
			}
			r.File, r.Problem = File{}, lang.Errorf("%s cannot be used: %w", file, err)
		}
		r.Protect = append(r.Protect, Protection{Paths: []string{Path}})
		break
	}
	return r
}

// read follows no link, since an error may quote what it has read.
func read(ws workspace.Workspace, path string) (string, error) {
	const longest = 64 << 10
	if !workspace.Unlinked(path) {
		return "", lang.Errorf("it is a link, or lies behind one; put a copy in its place")
	}
	file, err := ws.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, encoding.BOMOverride(transform.Nop)), longest+1))
	if len(data) > longest {
		err = lang.Errorf("it is over %d KB", longest>>10)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err // A command of several lines would keep them.
}

func parse(text string) (f File, err error) {
	if err := config.Decode(text, &f); err != nil {
		return f, err
	}
	var patterns []string
	for _, p := range f.Protect {
		if patterns = append(patterns, p.Paths...); len(p.Paths) == 0 {
			return f, lang.Errorf("each [[protect]] needs paths")
		}
	}
	for _, c := range slices.Concat(f.Before, f.After, f.End) {
		if patterns = append(patterns, c.Paths...); strings.TrimSpace(c.Run) == "" {
			return f, lang.Errorf("each [[before]], [[after]] and [[end]] needs a command to run")
		} else if c.Timeout < 0 || c.Timeout > 3600 {
			return f, lang.Errorf("a timeout is 1 to 3600 seconds")
		}
	}
	if slices.ContainsFunc(f.End, func(c Command) bool { return len(c.Tools)+len(c.Paths) > 0 }) {
		return f, lang.Errorf("an [[end]] takes no tools and no paths")
	}
	for _, pattern := range patterns {
		if err := checkPattern(pattern); err != nil {
			return f, err
		}
	}
	if f.MaxReferences < 0 {
		return f, lang.Errorf("max_references cannot be negative")
	}
	return f, nil
}

// checkPattern also refuses the slips that would match nothing, and so silently protect nothing.
func checkPattern(pattern string) error {
	backslashed := strings.Contains(pattern, `\`) || strings.ContainsFunc(pattern, unicode.IsControl) // In TOML, "docs\new" has a line break.
	switch {
	case !doublestar.ValidatePattern(pattern) || !filepath.IsLocal(tidy(pattern)) || backslashed:
		return lang.Errorf("%.200q is not a path or a pattern within the project, with / between its parts", pattern)
	case pattern != strings.TrimSpace(pattern):
		return lang.Errorf("%.200q has a space at its start or its end; remove that", pattern)
	case strings.Contains(pattern, ", "):
		return lang.Errorf("%.200q looks like several paths; give each its own quotes, or write a comma in a name as [,]", pattern)
	}
	return nil
}

// tidy takes the slashes that people write around a path from the project's top.
func tidy(pattern string) string { return path.Clean(strings.Trim(pattern, "/")) }

// covers reports whether a pattern names a file, or a folder that it is in. Case is ignored, as some file systems do.
func (r Rules) covers(pattern, abs string) bool {
	name, err := filepath.Rel(r.Root, abs)
	if err != nil || !filepath.IsLocal(name) {
		return false
	}
	pattern, name = strings.ToLower(tidy(pattern)), strings.ToLower(filepath.ToSlash(name))
	return pattern == "." || doublestar.MatchUnvalidated(pattern+"/**", name)
}
