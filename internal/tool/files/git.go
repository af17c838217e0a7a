package files

import (
	"fmt"
	"path/filepath"
	"slices"

	"keel/internal/ignore"
	"keel/internal/sandbox/git"
	"keel/internal/workspace"
)

// CheckNotGits refuses a file that a repository around it takes hooks or settings
// from, as core.hooksPath and includes can make it do outside .git.
func CheckNotGits(ws workspace.Workspace, abs string) error {
	tops := git.Trees(ws)
	for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if ignore.Holds(dir, ".git") && !slices.Contains(tops, dir) {
			tops = append(tops, dir)
		}
	}
	for _, top := range tops {
		controls, partial := git.Controls(top)
		if partial {
			return fmt.Errorf("the repository in %s has too many parts to tell whether this file is one of its hooks. Ask the user to look at its .git", top)
		}
		if slices.ContainsFunc(controls, func(control string) bool { return workspace.Contains(ws.Follow(control), abs) }) {
			return fmt.Errorf("%s is one of git's hooks or settings, which run outside the sandbox. If it must change, that takes bash with host true", ws.Show(abs))
		}
	}
	return nil
}
