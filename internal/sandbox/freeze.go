//go:build linux || darwin

package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"keel/internal/lang"
	"keel/internal/sandbox/git"
	"keel/internal/workspace"
)

// freezeGit adds to a policy the controls of the repositories at the top of the
// helper's trees, and notes those that do not exist and must not come to.
func (h *Helper) freezeGit(p *workspace.Policy) error {
	for _, tree := range git.Trees(h.workspace) {
		controls, partial := git.Controls(tree)
		if partial {
			return lang.Errorf("the git repository in %s has too many parts or settings to protect. Remove what does not belong in its .git, on the host", tree)
		}
		for _, path := range controls {
			if !workspace.InAny(p.Write, path) || slices.Contains(p.Write, path) || !workspace.Unlinked(filepath.Dir(path)) {
				continue
			}
			switch filepath.Base(path) {
			case "hooks":
				_ = os.Mkdir(path, 0o777) // Mostly it is there.
			case "commondir", "config.worktree":
				if _, err := os.Lstat(path); err != nil {
					h.redirects = append(h.redirects, path)
				}
			}
			if workspace.Unlinked(path) {
				p.Frozen = append(p.Frozen, path)
			}
		}
	}
	return nil
}
