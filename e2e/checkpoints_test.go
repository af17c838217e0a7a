//go:build linux

package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/api"
	"keel/internal/journal"
	"keel/internal/stamp"
	"keel/internal/store"
	"keel/internal/undo"
)

// checkpointed serves a project that a script has filled, and returns a way to start sessions in it.
func checkpointed(t *testing.T, script string) (*harness.Keel, *harness.Server, func() string) {
	t.Helper()
	k := harness.New(t, obedient)
	byHand(t, k, script)
	s := k.Serve()
	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})["id"]
	return k, s, func() string {
		return harness.Call[journal.Session](s, "POST /api/sessions", object{"project_id": project}).ID
	}
}

func byHand(t *testing.T, k *harness.Keel, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir = k.Dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
}

func commanding(script string) string { return doing("bash", object{"command": script}) }

// allIn describes everything in a directory.
func allIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			target, _ := os.Readlink(path)
			content, _ := os.ReadFile(path)
			all[path[len(dir):]] = fmt.Sprintf("%v %s %q", info.Mode(), target, content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func changedBy(s *harness.Server, run string) (files map[string]undo.ChangedFile, summary []string) {
	files = map[string]undo.ChangedFile{}
	for _, f := range harness.Call[store.Page[undo.ChangedFile]](s, "GET /api/runs/"+run+"/changes", nil).Items {
		files[f.Path], summary = f, append(summary, fmt.Sprintf("%s %s %s +%d -%d", f.Path, f.Status, f.Kind, f.Added, f.Removed))
	}
	return files, summary
}

func appears(t *testing.T, path string) {
	t.Helper()
	harness.Eventually(t, path, func() bool {
		_, err := os.Lstat(path)
		return err == nil
	})
}

func TestUndoPutsBackWhatCommandsChanged(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `
		mkdir -p tree/deep hollow was-dir nested; mkdir -m 700 private
		printf 'one\ntwo\n' > text; printf '\0\1' > binary; ln -s text link
		for f in doomed old tool tree/deep/leaf private/key was-dir/f was-file nested/f '~' $'bad\xff' $'a b\nc'; do echo "$f" > "$f"; done
		chmod 600 doomed; git init -q; git init -q nested; git add text`)
	before, session := allIn(t, k.Dir), open()
	run := s.Ask(session, doing("edit", object{"path": "text", "old": "one", "new": "1"}, "bash", object{
		"command": `set -e
		echo three >> text; printf '\0\2' > binary; ln -sf tool link; mv old new; chmod +x tool; echo more >> nested/f
		rm -r doomed tree hollow private was-dir was-file ./~ bad* a\ *
		mkdir -p made/empty made/full was-file/in; touch made/full/f was-file/in/f passing; ln -s made was-dir`,
	}, "bash", object{"command": "rm passing"}, "edit", object{"path": "text", "old": "two", "new": "2"}))

	_, summary := changedBy(s, run.ID)
	equal(t, "the changes", summary, []string{
		`"bad\xff" deleted binary +0 -0`, "./~ deleted text +0 -1", "a b\nc deleted text +0 -2", "binary changed binary +0 -0", "doomed deleted text +0 -1",
		"hollow/ deleted directory +0 -0", "link changed link +0 -0", "made/empty/ added directory +0 -0", "made/full/f added text +0 -0",
		"nested/f changed text +1 -0", "new added text +1 -0", "old deleted text +0 -1", "private/ deleted directory +0 -0", "private/key deleted text +0 -1",
		"text changed text +3 -2", "tool changed text +0 -0", "tree/deep/leaf deleted text +0 -1", "was-dir added link +0 -0", "was-dir/f deleted text +0 -1",
		"was-file deleted text +0 -1", "was-file/in/f added text +0 -0",
	})
	equal(t, "those that the turn lists", len(last(s.Turns(session)).Changes), len(summary))
	contains(t, "a diff", harness.Call[api.Comparison](s, "GET /api/runs/"+run.ID+"/diff?path=text", nil).Diff, "-one\n", "+three\n")
	equal(t, "a version", s.Do("GET /api/runs/"+run.ID+"/version?path=binary&side=before", nil).Body, "\x00\x01")

	s.Kill()
	contains(t, "keel undo", k.Run("undo").Stdout, "turn 1", "and 1 more")
	equal(t, "the directory, with its repositories", allIn(t, k.Dir), before)
}

func TestOneFileIsPutBackAtATime(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `mkdir sub; for f in a b c d sub/e; do echo old > $f; done`)
	session := open()
	run := s.Ask(session, commanding(`for f in a b c d sub/e; do echo new > $f; done`))
	s.Ask(session, commanding(`echo newer > a`))
	k.Write("d", "mine")
	route := "POST /api/runs/" + run.ID + "/undo"

	equal(t, "by the API", harness.Call[journal.Undone](s, route, object{"paths": []string{"b"}}), journal.Undone{Restored: []string{"b"}, Partial: true})
	refused(t, s.Do(route, object{"paths": []string{"b"}}), http.StatusConflict, "no change left")
	refused(t, s.Do(route, object{"paths": []string{""}}), http.StatusConflict, "no change left")
	refused(t, s.Do(route, object{"paths": []string{"d"}}), http.StatusConflict, "Nothing was undone")
	contains(t, "/undo", slash(s, session, "/undo sub").Text, "turn 1: sub/e")
	contains(t, "keel undo", k.Run("undo", "a", "a").Stdout, "turn 2: a", "turn 1: a")
	contains(t, "a file that no run changed", k.Run("undo", "other").Stderr, "No recent turn")
	equal(t, "the files", k.Read("a")+k.Read("b")+k.Read("c")+k.Read("d")+k.Read("sub/e"), "old\nold\nnew\nmineold\n")
	files, _ := changedBy(s, run.ID)
	contains(t, "the conflict", files["d"].Conflict, "changed since")
	equal(t, "what is left", last(harness.Call[store.Page[api.ChangingRun]](s, "GET /api/sessions/"+session+"/changes", nil).Items).Pending, 2)

	contains(t, "the rest of the run", slash(s, session, "/undo rest").Text, "turn 1: c", "Left as they are: d")
	s.Ask(session, "what now?")
	contains(t, "the model", said(last(k.Model.Requests())), "changes to b.", "changes to sub/e.")
}

func TestCheckpointsLeaveOutWhatIsIgnoredDeniedOrHuge(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `printf '.env\n*.log\n' > .gitignore; echo ignored-words > .env; echo log > a.log; echo denied-words > closed; truncate -s 1G huge`)
	k.Configure(fmt.Sprintf("[permissions]\ndeny = [%q]\n", "read:"+k.Dir+"/closed"))
	session := open()
	run := s.Ask(session, commanding(`echo more >> huge; echo more >> a.log; echo .env > .gitignore`))
	_, summary := changedBy(s, run.ID)
	equal(t, "the changes", summary, []string{".gitignore changed text +0 -1"})
	contains(t, "the turn", fmt.Sprint(last(s.Turns(session)).Steps), "Undo will not cover huge")
	equal(t, "copies", append(k.Traces("ignored-words"), k.Traces("denied-words")...), nil)

	run = s.Ask(session, commanding(`mv .env settings`))
	refused(t, s.Do("POST /api/runs/"+run.ID+"/undo", nil), http.StatusConflict, "settings", "an ignored file under a new name")

	k.Write(".env", "again")
	run = s.Ask(session, commanding(`rm .env; sleep 0.02; sed -i s/log/new/ a.log`))
	equal(t, "a rewrite is no move", harness.Call[journal.Undone](s, "POST /api/runs/"+run.ID+"/undo", nil).Restored, []string{"a.log"})

	byHand(t, k, `for i in $(seq 40); do truncate -s 30M part$i; done`)
	s.Ask(session, commanding(`echo ran > proof`))
	contains(t, "in a tree that is too large", fmt.Sprint(last(s.Turns(session)).Steps), "no checkpoint could be taken", "List what is not source")
	equal(t, "the command's work", k.Read("proof"), "ran\n")

	k.Write(".gitignore", "part*\n")
	_, summary = changedBy(s, s.Ask(session, commanding(`rm proof`)).ID)
	equal(t, "as soon as the advice is taken", summary, []string{"proof deleted text +0 -1"})
}

func TestACommandThatChangesManyFilesStaysSmall(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `mkdir many; for i in $(seq 1000 1399); do echo $i > many/$i; done`)
	before, session := allIn(t, k.Dir), open()
	run := s.Ask(session, commanding(`rm -r many`))
	turn := last(s.Turns(session))
	equal(t, "listed and not", []int{len(turn.Changes), turn.MoreChanges}, []int{50, 350})
	page := harness.Call[store.Page[undo.ChangedFile]](s, "GET /api/runs/"+run.ID+"/changes?limit=2&cursor=many/1300", nil)
	equal(t, "a later page", []string{page.Items[0].Path, page.Next}, []string{"many/1301", "many/1302"})
	contains(t, "a bundled file's diff", harness.Call[api.Comparison](s, "GET /api/runs/"+run.ID+"/diff?path=many/1399", nil).Diff, "-1399")

	equal(t, "restored besides", harness.Call[journal.Undone](s, "POST /api/runs/"+run.ID+"/undo", nil).MoreRestored, 350)
	equal(t, "the directory", allIn(t, k.Dir), before)
	refused(t, s.Do("POST /api/runs/"+run.ID+"/undo", nil), http.StatusConflict, "no change left")
	s.Ask(session, "what now?")
	contains(t, "the model", said(last(k.Model.Requests())), "many/1019, 380 files that are not named")
}

func TestUndoLeavesWhatOthersDidDuringACommand(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `echo '*.flag' > .gitignore`)
	slow, other := open(), open()
	run := s.Send(slow, commanding(`echo 1 > own; touch begun.flag; until [ -e go.flag ]; do sleep 0.02; done; echo 2 >> both`))
	appears(t, k.Dir+"/begun.flag")
	s.Ask(other, doing("write", object{"path": "edited", "content": "theirs"}, "write", object{"path": "both", "content": "theirs\n"}, "bash", object{"command": "echo theirs > unclear"}))
	k.Write("go.flag", "")
	s.Await(run)

	route := "POST /api/runs/" + run + "/undo"
	refused(t, s.Do(route, nil), http.StatusConflict, "unclear", "Another session")
	equal(t, "partly", harness.Call[journal.Undone](s, route, object{"partly": true}), journal.Undone{Restored: []string{"both", "own"}, Kept: []string{"unclear"}})
	equal(t, "the other's work", []string{k.Read("edited"), k.Read("both"), k.Read("unclear")}, []string{"theirs", "theirs\n", "theirs\n"})
	harness.Call[object](s, route, object{"paths": []string{"unclear"}})
	gone(t, k.Dir+"/unclear")
}

func TestACommandThatACrashCutOffIsUndone(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, open := checkpointed(t, `mkdir sub; echo old > changed; echo old > sub/deleted; echo old > later`)
	run := s.Send(open(), commanding(`echo new > changed; rm sub/deleted; touch begun; sleep 60`))
	appears(t, k.Dir+"/begun")
	s.Kill()
	// The crash is made to seem as long ago as the last of the command's changes allows.
	logs, _ := filepath.Glob(k.Home + "/checkpoints/*/*/log")
	if then := time.Now().Add(-1450 * time.Millisecond); len(logs) != 1 || os.Chtimes(logs[0], then, then) != nil {
		t.Fatalf("cannot date the logs %q", logs)
	}
	time.Sleep(100 * time.Millisecond)
	k.Write("later", "mine")

	s = k.Serve()
	s.Await(run)
	equal(t, "undone", harness.Call[journal.Undone](s, "POST /api/runs/"+run+"/undo", object{"partly": true}),
		journal.Undone{Restored: []string{"begun", "changed", "sub/deleted"}, Kept: []string{"later"}})
	equal(t, "the files", k.Read("changed")+k.Read("sub/deleted")+k.Read("later"), "old\nold\nmine")
}

// guarantee: forget-means-gone
func TestCheckpointsGoWithTheirTurnSessionOrProject(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `echo first-words > a; echo second-words > b; echo third-words > c`)
	outside := s.Ask(harness.Call[journal.Session](s, "POST /api/sessions", object{}).ID, commanding(`touch made`))
	refused(t, s.Do("POST /api/runs/"+outside.ID+"/undo", nil), http.StatusConflict, "no change left")
	gone(t, k.Home+"/checkpoints")

	session := open()
	first, second := s.Ask(session, commanding(`rm a`)), s.Ask(session, commanding(`rm b`))
	s.Do("DELETE /api/runs/"+first.ID, nil)
	equal(t, "once the turn is deleted", k.Traces("first-words"), nil)
	harness.Call[object](s, "POST /api/runs/"+second.ID+"/undo", nil)
	s.Ask(session, commanding(`rm b`))
	s.Do("DELETE /api/sessions/"+session, nil)
	equal(t, "once the session is deleted", k.Traces("second-words"), nil)

	s.Ask(open(), commanding(`true`))
	copies := k.Traces("third-words")
	if len(copies) != 1 {
		t.Fatalf("the copies are %q", copies)
	}
	s.Do("DELETE /api/projects/"+strings.Split(copies[0], "/")[1], nil)
	equal(t, "once the project is forgotten", k.Traces("third-words"), nil)
}

func TestCommandsThatRunSideBySideInOneTurnAreUndoneTogether(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `echo old > shared`)
	before, session := allIn(t, k.Dir), open()
	run := s.Ask(session, doing("codemode", object{"code": `await Promise.all([
		tools.bash({command: "echo 1 >> shared; touch one; until [ -e three ]; do sleep 0.02; done; echo 4 >> shared", timeout: 30}),
		tools.bash({command: "until [ -e one ]; do sleep 0.02; done; echo 2 >> shared", timeout: 30}).then(() => tools.write({path: "three", content: "3"})),
	])`}))
	equal(t, "the shared file, after "+calls(last(s.Turns(session)))[0].Result, k.Read("shared"), "old\n1\n2\n4\n")
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
	equal(t, "the directory", allIn(t, k.Dir), before)
}

func TestACommandRunsThoughItsCheckpointCannotBeStored(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, open := checkpointed(t, `echo old > f`)
	k.Write(k.Home+"/checkpoints", "in the way")
	session := open()
	s.Ask(session, doing("bash", object{"command": "echo new > f"}, "bash", object{"command": "echo more >> f"}))
	equal(t, "the file", k.Read("f"), "new\nmore\n")
	equal(t, "the notices", strings.Count(fmt.Sprint(last(s.Turns(session)).Steps), "no checkpoint could be taken"), 1)
}

func TestUndoCoversWhatGitTracksThoughAPatternIgnoresIt(t *testing.T) {
	t.Parallel()
	for _, setup := range []string{
		"git init -q", "git init -q --object-format=sha256", "git init -q; git config index.version 4",
		"git init -q; echo > soon; git add -N soon", "git init -q --separate-git-dir ../repository",
	} {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			k, s, open := checkpointed(t, setup+`
				printf '*.lock\ndist\n' > .gitignore; mkdir -p dist/deep dist/other
				for f in a.lock c.lock dist/deep/kept; do echo old > $f; done; git add -f a.lock dist
				for f in b.lock dist/loose dist/deep/loose dist/other/loose; do echo ignored-words > $f; done`)
			session := open()
			run := s.Ask(session, commanding(`for f in *.lock dist/loose dist/*/*; do echo new >> $f; done`))
			equal(t, "undone", harness.Call[journal.Undone](s, "POST /api/runs/"+run.ID+"/undo", nil).Restored, []string{"a.lock", "dist/deep/kept"})
			equal(t, "copies", k.Traces("ignored-words"), nil)

			byHand(t, k, `git add -f c.lock`)
			_, summary := changedBy(s, s.Ask(session, commanding(`rm c.lock`)).ID)
			equal(t, "a file that is tracked later", summary, []string{"c.lock deleted text +0 -2"})
		})
	}
}

func TestUndoCoversWhatACommandChangesAndThenHasIgnored(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `git init -q; echo dist > .gitignore; mkdir dist src; echo a | tee dist/built dist/loose src/a; git add -f dist/built`)
	session, before := open(), allIn(t, k.Dir+"/dist")
	run := s.Ask(session, commanding(`git rm -rfq dist; echo src >> .gitignore; echo b | tee src/a src/new`))
	_, summary := changedBy(s, run.ID)
	equal(t, "the changes", summary, []string{".gitignore changed text +1 -0", "dist/built deleted text +0 -1", "src/a changed text +1 -1"})
	_, summary = changedBy(s, s.Ask(session, commanding(`echo c > src/a; echo b > src/b`)).ID)
	equal(t, "those of the next command", summary, nil)
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", object{"partly": true})
	equal(t, "the directory", allIn(t, k.Dir+"/dist"), before)
}

func TestUndoKeepsTheOnlyCopyOfAFileThatWasMovedIn(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `echo inbox > .gitignore; mkdir inbox; echo only > inbox/notes; echo far > ../far; echo old > known; echo packed > inbox/p; tar -C inbox -cf inbox/p.tar p; sleep 0.05`)
	if !stamp.BornBefore(k.Dir+"/known", time.Now()) {
		t.Skip("this file system does not say when a file was made")
	}
	run := s.Send(open(), onHost(fmt.Sprintf(`mv inbox/notes %s/far .; echo more >> notes; mv known renamed; echo new >> renamed; tar -xf inbox/p.tar`, filepath.Dir(k.Dir))))
	decide(s, waiting(t, s, run), "once")
	equal(t, "undone", harness.Call[journal.Undone](s, "POST /api/runs/"+run+"/undo", object{"partly": true}),
		journal.Undone{Restored: []string{"known", "p", "renamed"}, Kept: []string{"far", "notes"}})
}

func TestUndoRemovesNothingThroughALink(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `mkdir -p ../elsewhere/sub`)
	run := s.Ask(open(), commanding(`mkdir -p made/sub; touch made/sub/f`))
	byHand(t, k, `rm -r made; ln -s ../elsewhere made`)
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
	byHand(t, k, `test -d ../elsewhere/sub`)
}

func TestUndoPutsBackNoDamagedVersion(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `echo first-words > f`)
	run := s.Ask(open(), commanding(`echo new > f`))
	for _, name := range k.Traces("first-words") {
		k.Write(filepath.Join(k.Home, name), "rotten")
	}
	contains(t, "the refusal", s.Do("POST /api/runs/"+run.ID+"/undo", nil).Body, "damaged")
	equal(t, "the file", k.Read("f"), "new\n")
}

func TestAWriteIsRefusedWhatAnotherSessionChangedDuringACommand(t *testing.T) {
	t.Parallel()
	k, s, open := checkpointed(t, `echo '*.flag' > .gitignore; echo old > f`)
	slow := open()
	s.Ask(slow, doing("read", object{"path": "f"}))
	run := s.Send(slow, commanding(`touch begun.flag; until [ -e go.flag ]; do sleep 0.02; done`))
	appears(t, k.Dir+"/begun.flag")
	s.Ask(open(), commanding(`echo theirs > f; touch go.flag`))
	s.Await(run)
	contains(t, "the write", s.Ask(slow, doing("write", object{"path": "f", "content": "mine"})).Answer, "Read it again")
}

func TestUndoCoversWhatAJobChangesWhileItIsAwaited(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, open := checkpointed(t, `echo '*.flag' > .gitignore; echo old > f`)
	session := open()
	started := s.Ask(session, doing("bash", object{"command": `until [ -e go.flag ]; do sleep 0.02; done; echo new > f`, "background": true})).Answer
	id, _, _ := strings.Cut(strings.TrimPrefix(started, "Started background job "), ".")
	marks := func() int {
		logs, _ := filepath.Glob(k.Home + "/checkpoints/*/*/log")
		return strings.Count(k.Read(logs[0]), `"Call"`)
	}
	run := s.Send(session, doing("job", object{"id": id, "wait": 60}))
	harness.Eventually(t, "the wait has its checkpoint", func() bool { return marks() == 2 })
	k.Write("go.flag", "")
	s.Await(run)
	harness.Call[object](s, "POST /api/runs/"+run+"/undo", nil)
	equal(t, "the file", k.Read("f"), "old\n")
}

func TestCommandsRunThoughTheirCheckpointsFillTheDisk(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	s := k.ServeWith(onSmallDisk(t, k, "serve", "--listen", "127.0.0.1:0"))
	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})["id"]
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"project_id": project}).ID
	for _, command := range []string{`head -c 8M /dev/urandom > large; echo after`, `echo before`} {
		contains(t, "the answer", s.Ask(session, commanding(command)).Answer, last(strings.Fields(command)))
		contains(t, "the turn", fmt.Sprint(last(s.Turns(session)).Steps), "no checkpoint could be taken", "no space left")
	}
}
