//go:build linux

package teams

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/api"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/worktree"
)

func (w *world) git(args ...string) string {
	w.Helper()
	output, err := exec.Command("git", append([]string{"-C", w.keel.Dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		w.Fatal(err, string(output))
	}
	return string(output)
}

// repository starts a world whose project has a commit, a staged change, an unstaged one and an ignored file.
func repository(t *testing.T) *world {
	w := start(t, obedient, "")
	for name, text := range map[string]string{"list.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "old.txt": "old\n", ".gitignore": "built\n", "built": "x"} {
		w.keel.Write(name, text)
	}
	w.git("init", "-q")
	w.git("add", ".")
	w.git("commit", "-qm", "first")
	w.keel.Write("staged.txt", "staged\n")
	w.git("add", "staged.txt")
	w.keel.Write("draft.txt", "draft\n")
	return w
}

func (w *world) worktrees() (all []worktree.Worktree) {
	all = harness.Call[store.Page[worktree.Worktree]](w.Server, "GET /api/worktrees", nil).Items
	slices.SortFunc(all, func(a, b worktree.Worktree) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func (w *world) awaitWorktrees(names ...string) {
	w.Helper()
	w.until(fmt.Sprint("the worktrees are ", names), func() bool {
		return slices.EqualFunc(w.worktrees(), names, func(tree worktree.Worktree, name string) bool { return tree.Name == name })
	})
}

func shell(command string) string { return calling("bash", object{"command": command}) }

// guarantee: worktrees-isolate
func TestThreeWorkersEditApartAndAConflictLosesNothing(t *testing.T) {
	w := repository(t)
	history := func() string { return w.git("for-each-ref") + w.git("ls-files", "--stage") + w.git("stash", "list") }
	before := history()
	for _, each := range [][2]string{
		{"a", "sed -i s/1/one/ list.txt; rm old.txt; printf '#!/bin/sh\\n' > run.sh; chmod +x run.sh"},
		{"b", "sed -i s/9/九/ list.txt; mkdir new; printf '\\0\\1' > 'new/数 据.bin'"},
		{"c", "sed -i s/1/uno/ list.txt; echo c > c.txt"},
	} {
		w.order("spawn_worker", object{"name": each[0], "worktree": true, "task": shell(each[1])})
	}
	w.awaitReports(3)
	trees := w.worktrees()
	seen := w.Ask(w.worker("c").SessionID, shell("cat list.txt staged.txt draft.txt; ls; git status --short; cat "+trees[0].Dir+"/run.sh "+w.keel.Dir+"/old.txt")).Answer
	w.holds(seen, "uno\n2", "9\nstaged\ndraft\n", "old.txt", " M list.txt")
	if strings.Contains(seen, "#!/bin/sh") || strings.Contains(seen, "\nold\n") || strings.Contains(seen, "built") {
		t.Errorf("c sees what is not its own:\n%s", seen)
	}
	w.holds(w.Ask(w.worker("c").SessionID, calling("read", object{"path": trees[0].Dir + "/run.sh"})).Answer, "Keel's own data")
	w.equal("the user's file", w.keel.Read("list.txt")[:2], "1\n")
	w.equal("what git lists", strings.Count(w.git("worktree", "list"), "detached"), 3)

	w.restart()
	w.holds(w.order("merge_worktree", object{"name": "a"}), `Merged "a"`)
	w.holds(w.order("merge_worktree", object{"name": "b"}), `Merged "b"`)
	const merged = "one\n2\n3\n4\n5\n6\n7\n8\n九\n"
	w.holds(w.order("merge_worktree", object{"name": "c"}), "Nothing was merged", "+<<<<<<< yours\n one", "+uno\n+>>>>>>> c")
	w.equal("the files", []string{w.keel.Read("list.txt"), w.keel.Read("old.txt"), w.keel.Read("new/数 据.bin"), w.keel.Read("c.txt")}, []string{merged, "", "\x00\x01", ""})
	if info, err := os.Stat(filepath.Join(w.keel.Dir, "run.sh")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("run.sh cannot be run: %v", err)
	}
	w.equal("the user's branches and index", history(), before)
	w.holds(w.order("message_worker", object{"worker": "a", "text": shell("cat list.txt")})+w.awaitReports(4)[3].Text, "九")

	for _, name := range []string{"a", "b", "c"} {
		w.order("stop_worker", object{"worker": name, "dismiss": true})
	}
	w.awaitWorktrees("c")
	w.equal("what git lists now", strings.Count(w.git("worktree", "list"), "detached"), 1)
	w.holds(w.keel.Run("worktree", "diff", trees[2].ID).Stdout, "+uno", "+c")
	w.equal("a merge that conflicts, from the terminal", w.keel.Run("worktree", "merge", trees[2].ID).Code, 1)
	w.holds(w.keel.Run("worktree", "merge", trees[2].ID, "--markers").Stdout, "conflict markers")
	w.holds(w.keel.Read("list.txt")+w.keel.Read("c.txt"), "<<<<<<< yours\none\n", "uno\n>>>>>>> c\n", "九\nc\n")
	w.awaitWorktrees()
}

// guarantee: worktrees-isolate
func TestSubagentsLeaveOnlyTheWorktreesThatHoldWork(t *testing.T) {
	w := repository(t)
	session := harness.Call[journal.Session](w.Server, "POST /api/sessions", object{"project_id": w.project}).ID
	write := func(path, text string) object {
		return object{"task": calling("write", object{"path": path, "content": text})}
	}
	w.keel.Write("secret.txt", "hush")
	harness.Call[object](w.Server, "POST /api/rules", object{"effect": "deny", "target": "read:" + w.keel.Dir + "/secret.txt"})
	harness.Call[object](w.Server, "POST /api/rules", object{"effect": "deny", "target": "write:" + w.keel.Dir + "/old.txt"})
	run := w.Ask(session, calling("subagent", object{"worktree": true, "tasks": []object{write("list.txt", "new\n"), write("old.txt", "x"), {"task": shell("ls; echo x > built")}, write("late.txt", "x")}}))
	w.holds(run.Answer, "denies this use", "draft.txt", "merge_worktree")
	w.equal("a denied file was copied", strings.Contains(run.Answer, "secret.txt"), false)
	w.equal("the turn's own changes", len(w.Turns(session)[0].Changes), 0)
	w.awaitWorktrees("worker 1", "worker 4")

	first, late := w.worktrees()[0], w.worktrees()[1]
	w.keel.Write(".keel/rules.toml", "[[protect]]\npaths = ['late.txt']\n")
	w.holds(w.Ask(session, calling("merge_worktree", object{"name": late.Name})).Answer, "Refused")
	w.equal("discarding it", w.Do("DELETE /api/worktrees/"+late.ID, nil).Status, http.StatusNoContent)

	merge := harness.Call[api.Accepted](w.Server, "POST /api/worktrees/"+first.ID+"/merge", nil).RunID
	w.equal("the user's merge", w.Await(merge).Status, journal.Completed)
	w.equal("the file", w.keel.Read("list.txt"), "new\n")
	w.awaitWorktrees()
	harness.Call[object](w.Server, "POST /api/runs/"+merge+"/undo", nil)
	w.equal("the file, once that is undone", w.keel.Read("list.txt")[:4], "1\n2\n")

	chain := w.Ask(session, calling("subagent", object{"worktree": true, "chain": []object{write("shared.txt", "handed on"), {"task": shell("cat shared.txt; ln -s /etc link")}}}))
	w.holds(chain.Answer, "worker 2: completed\nhanded on")
	w.holds(w.Ask(session, calling("merge_worktree", object{"name": "chain"})).Answer, "Nothing was merged", "link: it is a link")
	w.Do("DELETE /api/sessions/"+session, nil)
	w.restart()
	w.awaitWorktrees("chain")
}

func TestAWorktreeNeedsARepository(t *testing.T) {
	w := start(t, obedient, "")
	w.holds(w.order("subagent", object{"task": "x", "worktree": true}), "nothing was started", "is not a git repository")
	w.holds(w.order("spawn_worker", object{"name": "a", "worktree": true}), "is not a git repository")
	w.equal("the workers", len(w.team().Workers), 0)
	w.git("init", "-q")
	w.keel.Write("a.txt", "before any commit")
	w.holds(w.order("subagent", object{"task": shell("cat a.txt"), "worktree": true}), "before any commit")
}
