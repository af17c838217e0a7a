package files

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"keel/internal/ignore"
	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

type globArgs struct {
	Pattern string `json:"pattern" doc:"Like * or **/*.go"`
	Path    string `json:"path,omitempty"`
}

func (a globArgs) Targets() []permission.Target {
	dir, _ := a.split()
	return reads(dir)
}

// split moves the directories that the pattern spells out into the path. They
// then mean what they do in any path, and are entered even if ignored.
func (a globArgs) split() (dir, pattern string) {
	from, pattern := a.Path, strings.TrimSuffix(a.Pattern, "/")
	if first, rest, ok := strings.Cut(pattern, "/"); ok && workspace.Expands(first) {
		from, pattern = first, "./"+rest // Or the braces of ${HOME} would be the pattern's.
	}
	dir, pattern = doublestar.SplitPattern(pattern)
	if from != "" && !filepath.IsAbs(dir) {
		dir = from + "/" + dir
	}
	return dir, pattern
}

func glob(ctx context.Context, env tool.Env, args globArgs) (tool.Result, error) {
	dir, pattern := args.split()
	if !doublestar.ValidatePattern(pattern) {
		return tool.Result{}, fmt.Errorf("%q is not a valid pattern. Use *, **, ?, [a-z] and {a,b}, and put a backslash before a literal bracket", args.Pattern)
	}
	dir, err := env.Workspace.Resolve(dir, workspace.Read)
	if err != nil {
		return tool.Result{}, err
	}
	root, err := env.Workspace.OpenDir(dir)
	if err != nil {
		return tool.Result{}, err
	}
	defer root.Close()

	depth, none := math.MaxInt, "Nothing matches. Git-ignored directories are skipped unless the path names them."
	if !strings.Contains(pattern, "**") {
		depth, none = strings.Count(pattern, "/")+1, none+" To look in subdirectories too, start the pattern with **/"
	}
	onlyDirs := strings.HasSuffix(args.Pattern, "/")
	found := listing{workspace: env.Workspace}
	for f := range walk(ctx, env.Workspace, root, dir, depth) {
		found.miss(f.path, f.err)
		below := strings.TrimPrefix(f.path, ignore.Prefix(dir))
		for _, entry := range f.entries {
			switch {
			case !doublestar.MatchUnvalidated(pattern, below+entry.Name()):
			case entry.IsDir():
				found.add(Row{Path: found.show(f.path+entry.Name()) + "/"})
			case !onlyDirs:
				found.add(Row{Path: found.show(f.path + entry.Name())})
			}
		}
		if found.full {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: found.text(none)}, nil
}
