//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/transcript"
)

func scripted(code string) string { return doing("codemode", object{"code": code}) }

// inFolder serves an obedient model, with a session in the test's own directory.
func inFolder(t *testing.T, mode string) (k *harness.Keel, s *harness.Server, session string) {
	t.Helper()
	k = harness.New(t, obedient)
	s = k.Serve()
	return k, s, harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir, "mode": mode, "confirm_full": true}).ID
}

// scripts returns the processes in which a server runs them.
func scripts(s *harness.Server) (dirs []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range all {
		name, _ := os.ReadFile(dir + "/cmdline")
		status, _ := os.ReadFile(dir + "/status")
		if string(name) == "keel-script\x00" && strings.Contains(string(status), fmt.Sprintf("PPid:\t%d\n", s.Cmd.Process.Pid)) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func TestOnlyAScriptsResultEntersTheContext(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	for i := range 12 {
		k.Write(fmt.Sprintf("n%02d.txt", i), fmt.Sprint("haystack ", i))
	}
	run := s.Ask(session, scripted(`
		const names = (await tools.glob({pattern: "n*.txt"})).trim().split("\n");
		const texts = await Promise.all(names.map((path) => tools.read({path})));
		let sum = 0;
		for (const text of texts) sum += Number(text.split(" ")[1]);
		await tools.write({path: "sum.txt", content: "总计 " + sum});
		const missing = await tools.read({path: "none"}).catch((e) => e.message);
		console.log("read", names.length);
		return {sum, caught: missing.includes("none"), long: (await tools.bash({command: "seq 20000"})).length > 100000};`))
	ends(t, run, journal.Completed, `read 12`+"\n"+`{"sum":66,"caught":true,"long":true}`)
	omits(t, "the next request", string(last(k.Model.Requests()).Body), "haystack")
	equal(t, "what it wrote", k.Read("sum.txt"), "总计 66")

	turn := last(s.Turns(session))
	equal(t, "the calls on show", len(calls(turn)[0].Inner), 16)
	equal(t, "the turn's changes", turn.Changed(), []string{"sum.txt"})
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
	equal(t, "after an undo", k.Read("sum.txt"), "")
	equal(t, "processes left", scripts(s), nil)
}

func TestABadScriptEndsWithItsCause(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, obedient)
	runs := map[string]string{}
	for code, want := range map[string]string{
		`for (;;) {}`: "may loop for ever",
		`const all = []; for (;;) all.push(new ArrayBuffer(1 << 20))`: "out of memory",
		`const f = () => f(); f()`:                                    "stack overflow",
		"const a = 1;\nnope()":                                        "'nope' is not defined (line 2)",
		`tools.read({path: "none"})`:                                  "did not await these calls",
		`for (let i = 0; i < 2e3; i++) console.log("x".repeat(999))`:  "The rest of the log is left out",
		`return (`:                    "SyntaxError",
		`await new Promise(() => {})`: "nothing will settle",
		`await import("os")`:          "could not load module",
		`return [typeof fetch, typeof std, typeof os, typeof require].join()`: "undefined,undefined,undefined,undefined",
		`await tools.nope()`:                                    `there is no tool named "nope"`,
		`await tools.codemode({code: "return 1"})`:              "a script cannot run another",
		`await tools.ask_user({question: "Well?"})`:             "Make that call by itself",
		`await tools.subagent({task: "x"})`:                     "Make that call by itself",
		`for (;;) await tools.load_tools({group: "checklist"})`: "may make 1000 others at most",
	} {
		runs[s.Send(s.Session(), scripted(code))] = want
	}
	for run, want := range runs {
		contains(t, "the result", s.Await(run).Answer, want)
	}
	contains(t, "past its deadline", s.Ask(s.Session(), doing("codemode", object{"code": `await tools.bash({command: "sleep 60"})`, "timeout": 1})).Answer, "timed out after 1 s")
}

// guarantee: containers-hold-no-lock
func TestEachCallOfAScriptPassesTheGate(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	harness.Call[object](s, "POST /api/rules", object{"effect": "deny", "target": "write:" + k.Dir + "/kept.txt"})
	run := s.Ask(session, scripted(`
		await tools.write({path: "a.txt", content: "1"});
		await tools.edit({path: "a.txt", old: "1", new: "2"});
		console.log(await tools.write({path: "kept.txt", content: "x"}).catch(String));
		try { await tools.bash({command: "touch ~/outside", host: true}) } catch {}
		await tools.write({path: "never.txt", content: "x"});`))
	contains(t, "the result", run.Answer, "denies this use", "wait for the user to approve", "touch ~/outside", "It had made 3 calls", "edit a.txt: done")
	equal(t, "the files", k.Read("a.txt")+k.Read("kept.txt")+k.Read("never.txt"), "2")
	var inner []transcript.CallStatus
	for _, u := range follow(t, s, session, 0).until(ofType("ended")) {
		if u.Inner != nil {
			inner = append(inner, u.Inner.Status)
		}
	}
	equal(t, "intents and receipts", inner, []transcript.CallStatus{"running", "done", "running", "done", "failed"})

	sleeping := s.Send(session, scripted(`await Promise.all([1, 2].map(() => tools.bash({command: "sleep 654"})))`))
	harness.Eventually(t, "both commands", func() bool { return harness.ProcessesIn(k.Dir, "654") >= 2 })
	status, _ := os.ReadFile(scripts(s)[0] + "/status")
	contains(t, "the script's process", string(status), "NoNewPrivs:\t1", "Seccomp:\t2")
	harness.Call[object](s, "POST /api/runs/"+sleeping+"/stop", nil)
	equal(t, "the run", s.Await(sleeping).Status, journal.Stopped)
	equal(t, "processes left", harness.ProcessesIn(k.Dir, "654")+len(scripts(s)), 0)
}

// guarantee: no-blind-replay
func TestAScriptThatWasInterruptedIsNotRunAgain(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	run := s.Send(session, scripted(`await tools.write({path: "a.txt", content: "x"}); await tools.bash({command: "echo x >> count"}); for (;;) {}`))
	harness.Eventually(t, "its command", func() bool { return k.Read("count") != "" })
	child := scripts(s)[0]
	s.Kill()
	harness.Eventually(t, "the end of its process", func() bool { name, _ := os.ReadFile(child + "/cmdline"); return len(name) == 0 })
	s = k.Serve()
	contains(t, "what the model is told", s.Await(run).Answer, "outcome is unknown", "write a.txt", "bash echo x >> count")
	equal(t, "what the command did", k.Read("count"), "x\n")
	harness.Call[object](s, "POST /api/runs/"+run+"/undo", nil)
	equal(t, "after an undo", k.Read("a.txt"), "")
}

func TestAScriptReadsAFileWhole(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	long := strings.Repeat("a line of a long file\n", 20000)
	k.Write("long.txt", long+"old")
	k.Write("empty.txt", "")
	k.Write("latin.txt", "caf\xe9")
	answer := s.Ask(session, scripted(`
		await tools.write({path: "long.txt", content: (await tools.read({path: "long.txt"})).replace("old", "new")});
		return [await tools.read({path: "empty.txt"}), await tools.read({path: "latin.txt"}).catch(String)]`)).Answer
	contains(t, "the result", answer, `["",`, "cannot have it whole")
	equal(t, "whether the file is complete", k.Read("long.txt") == long+"new", true)
}

func TestCommandsThatAScriptRunsSideBySideAreUndone(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, obedient)
	harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
	k.Write("list", "first\n")
	run := s.Ask(session, scripted(`await Promise.all([...Array(40).keys()].map((i) => tools.bash({command: "echo " + i + " >> list"})))`))
	equal(t, "its lines", strings.Count(k.Read("list"), "\n"), 41)
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
	equal(t, "after an undo", k.Read("list"), "first\n")
}
