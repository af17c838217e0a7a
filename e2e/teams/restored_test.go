//go:build linux

package teams

import (
	"os"
	"strings"
	"testing"

	"keel/e2e/harness"
)

func TestAWorktreeIsMergedAfterARestoreElsewhere(t *testing.T) {
	harness.OneMachine(t)
	w := repository(t)
	w.order("spawn_worker", object{"name": "a", "worktree": true, "task": shell("echo unmerged > work.txt")})
	w.awaitReports(1)
	id, archive := w.worktrees()[0].ID, t.TempDir()+"/keel.zip"
	w.holds(w.keel.Run("backup", "--secrets", archive).Stdout, "Backed up")
	w.Kill()
	w.equal("losing the old directory", os.RemoveAll(w.keel.Home), nil)

	there := harness.Bare(t)
	there.Dir = w.keel.Dir
	w.holds(there.Run("restore", archive).Stdout, "Restored")
	there.Serve()
	w.until("git knows where it is", func() bool { return strings.Contains(w.git("worktree", "list"), there.Home) })
	w.equal("what git prunes", w.git("worktree", "prune", "--verbose"), "")
	w.holds(there.Run("worktree", "merge", id).Stdout, "Merged")
	w.equal("the file", w.keel.Read("work.txt"), "unmerged\n")
}
