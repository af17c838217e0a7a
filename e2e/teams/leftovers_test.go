//go:build linux

package teams

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/journal"
)

// apart has a subagent run a command in a worktree, which is named "worker" unless one is.
func (w *world) apart(command string) string {
	w.Helper()
	return w.order("subagent", object{"task": shell(command), "worktree": true})
}

func (w *world) merge() string {
	w.Helper()
	return w.order("merge_worktree", object{"name": "worker"})
}

func (w *world) commit(files map[string]string) {
	for name, text := range files {
		w.keel.Write(name, text)
	}
	w.git("add", ".")
	w.git("commit", "-qm", "more")
}

// guarantee: worktrees-isolate
func TestWorkThatGitWouldOverlookIsKept(t *testing.T) {
	w := repository(t)
	w.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",sub")
	w.git("commit", "-qm", "a submodule")
	w.keel.Write("sub/theirs.txt", "x")
	w.git("config", "core.ignoreStat", "true")
	w.apart("echo work > sub/new.txt; echo more >> list.txt; truncate -s 1G huge; mkdir .GIT; echo x > .GIT/x")
	w.holds(w.order("show_worktree", object{}), "list.txt", "sub", "huge", ".GIT/x")
	w.holds(w.merge(), "Nothing was merged", "sub is ")
}

// guarantee: worktrees-isolate
func TestHalfAWorktreeIsNotTakenForWork(t *testing.T) {
	w := repository(t)
	w.apart("rm -f built; mkdir -p built/cache; touch built/cache/x; chmod a-w built/cache")
	w.awaitWorktrees()

	w.commit(map[string]string{"z/lost": "git cannot check this out"})
	blob := strings.TrimSpace(w.git("rev-parse", "HEAD:z/lost"))
	hour := time.Now().Add(-time.Hour) // So that git trusts its index, and does not store the file again.
	_ = os.Chtimes(filepath.Join(w.keel.Dir, "z/lost"), hour, hour)
	w.git("update-index", "--refresh")
	if err := os.Remove(filepath.Join(w.keel.Dir, ".git/objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	w.holds(w.apart("true"), "nothing was started", "git read-tree")
	w.awaitWorktrees()
}

// guarantee: worktrees-isolate
func TestAWorktreeThatGitHasForgottenStillMerges(t *testing.T) {
	w := repository(t)
	w.git("add", "--force", "built")
	w.apart("echo new > old.txt")
	if err := os.RemoveAll(filepath.Join(w.keel.Dir, ".git/worktrees")); err != nil {
		t.Fatal(err)
	}
	w.holds(w.merge(), `Merged "worker": old.txt`)
	w.equal("the files", w.keel.Read("old.txt")+w.keel.Read("built"), "new\nx")
	w.awaitWorktrees()
}

func TestAMergeKeepsYourLineEndingsAndRunsNothingOfTheRepository(t *testing.T) {
	w := repository(t)
	w.commit(map[string]string{"crlf.txt": "a\nb\n", ".gitattributes": "* filter=f diff=f merge=f\n", "gone/deep/x": "x"})
	w.keel.Write("crlf.txt", "a\r\nb\r\n")
	ran := "touch " + w.keel.Dir + "/ran; cat"
	for key, value := range map[string]string{"core.autocrlf": "true", "core.safecrlf": "true", "core.fsmonitor": ran, "filter.f.clean": ran, "filter.f.smudge": ran, "filter.f.required": "true", "diff.f.textconv": ran, "merge.f.driver": ran} {
		w.git("config", key, value)
	}
	for _, hook := range []string{"post-checkout", "reference-transaction", "post-index-change"} {
		w.keel.Write(".git/hooks/"+hook, "#!/bin/sh\n"+ran)
		_ = os.Chmod(filepath.Join(w.keel.Dir, ".git/hooks", hook), 0o755)
	}
	const odd = "-a \"b\"\n*:é"
	w.apart("sed -i s/1/one/ list.txt; sed -i s/b/two/ crlf.txt; rm -r gone; echo x > './" + odd + "'")
	w.holds(w.order("show_worktree", object{"name": "worker"}), "+one")
	w.holds(w.merge(), "Merged")
	w.equal("the files", []string{w.keel.Read("list.txt")[:6], w.keel.Read("crlf.txt"), w.keel.Read(odd)}, []string{"one\n2\n", "a\r\ntwo\r\n", "x\r\n"})
	for _, name := range []string{"ran", "gone"} {
		if _, err := os.Stat(filepath.Join(w.keel.Dir, name)); err == nil {
			t.Errorf("there is %s", name)
		}
	}
}

func TestAFileThatBecameAFolderIsSeen(t *testing.T) {
	w := repository(t)
	w.commit(map[string]string{"a/x": "x", "b/x": "x", "c": "c"})
	_ = os.Remove(filepath.Join(w.keel.Dir, "c"))
	w.keel.Write("c/yours", "x")
	w.holds(w.apart("ls c; rm -r old.txt a b; mkdir old.txt; echo x > old.txt/x; echo x > a; ln -s c b"), "completed\nyours")
	w.holds(w.merge(), "Nothing was merged", "old.txt/x: a file and a folder", "a: a file and a folder", "b: it is a link")
}

func TestAWorktreeHasTheProjectsRulesAndInstructions(t *testing.T) {
	w := repository(t)
	w.commit(map[string]string{".gitignore": ".keel/rules.toml\n", "AGENTS.md": "Indent with tabs.", ".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up.\n---\nSweep the floor.\n"})
	w.order("spawn_worker", object{"name": "a", "worktree": true})
	w.keel.Write(".keel/rules.toml", "[[protect]]\npaths = ['old.txt']\n")
	worker := w.worker("a").SessionID
	w.holds(w.Ask(worker, calling("write", object{"path": "old.txt", "content": "x"})).Answer, "Refused")
	w.Ask(worker, "see @draft.txt")
	w.holds(string(w.heard("see ").Body), "Indent with tabs.", "Tidies up.", `draft\n`)
	w.holds(w.Do("GET /api/skills?session_id="+worker, nil).Body, "Tidies up.")
	w.holds(w.Ask(worker, calling("schedule", object{"name": "later", "prompt": "x", "at": "+1h"})).Answer, "which will not last")
	for _, line := range []string{"/new", "/agent keel"} {
		next := harness.Call[object](w.Server, "POST /api/sessions/"+worker+"/commands", object{"line": line})["session_id"].(string)
		w.equal("where a new session works", harness.Call[journal.Session](w.Server, "GET /api/sessions/"+next, nil).Dir, w.keel.Dir)
	}
}

func TestAFormatterIsGivenOnlyTheFilesThatAMergeLeaves(t *testing.T) {
	w := repository(t)
	w.apart("rm old.txt; echo a > new.txt")
	w.keel.Write(".keel/rules.toml", "[[after]]\npaths = ['*.txt']\nrun = 'sed -i s/a/A/ \"$@\"'\n")
	run := w.Ask(w.leader, calling("merge_worktree", object{"name": "worker"}))
	w.lacks(run.Answer, "failed")
	w.equal("the new file", w.keel.Read("new.txt"), "A\n")
	w.Do("POST /api/runs/"+run.ID+"/undo", nil)
	w.equal("the files after an undo", w.keel.Read("new.txt")+w.keel.Read("old.txt"), "old\n")
}

func TestAMergeFollowsTheMode(t *testing.T) {
	w := repository(t)
	w.apart("echo new > old.txt")
	harness.Call[object](w.Server, "PATCH /api/sessions/"+w.leader, object{"mode": "read-only"})
	w.holds(w.merge(), "read-only")
	harness.Call[object](w.Server, "PATCH /api/sessions/"+w.leader, object{"mode": "ask"})
	run := w.Send(w.leader, calling("merge_worktree", object{"name": "worker"}))
	w.holds(w.awaitWait().Diff, "+new")
	w.Do("POST /api/runs/"+run+"/stop", nil)
	w.Await(run)
	w.equal("the file", w.keel.Read("old.txt"), "old\n")
	w.equal("the work", w.worktrees()[0].Files, []string{"old.txt"})
}

func TestUndoingAMergePutsBackPermissions(t *testing.T) {
	w := repository(t)
	want := map[string]os.FileMode{"gone.sh": 0o750, "private": 0o600, "tamed.sh": 0o755, "armed": 0o640, "edited": 0o644}
	for name, mode := range want {
		w.keel.Write(name, name)
		w.equal("chmod", os.Chmod(filepath.Join(w.keel.Dir, name), mode), nil)
	}
	w.commit(nil)
	modes := func() map[string]os.FileMode {
		all := map[string]os.FileMode{}
		for name := range want {
			if info, err := os.Stat(filepath.Join(w.keel.Dir, name)); err == nil {
				all[name] = info.Mode()
			}
		}
		return all
	}
	w.apart("rm gone.sh private; chmod -x tamed.sh; echo more >> edited; chmod +x armed edited")
	w.holds(w.merge(), "Merged")
	w.equal("merged", modes(), map[string]os.FileMode{"tamed.sh": 0o644, "armed": 0o750, "edited": 0o755})
	w.holds(w.keel.Run("undo").Stdout, "armed, edited, gone.sh, private, tamed.sh")
	w.equal("undone", modes(), want)
}
