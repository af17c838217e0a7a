//go:build linux

package e2e

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

const rulesFile = ".keel/rules.toml"

// stepwise makes the calls that the user's message spells out one at a time, and then says what came of the last.
func stepwise(r *fakemodel.Request) fakemodel.Reply {
	all := strings.Split(words(r), " then ")
	if r.Step() >= len(all) {
		return say(last(r.Results()).Text)
	}
	return obedient(&fakemodel.Request{Messages: []fakemodel.Message{{Role: "user", Text: all[r.Step()]}}})
}

func put(path, content string) string {
	return doing("write", object{"path": path, "content": content})
}
func shell(command string) string { return doing("bash", object{"command": command}) }

// guarantee: gate-can-be-passed
func TestAProtectedPathIsRefusedUntilTheUserLiftsItsRule(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"auto", "full"} {
		k := harness.New(t, stepwise)
		k.Write(rulesFile, "\ufeff[[protect]]\r\npaths = ['db/', '**/*.lock']\r\nreason = 'They have shipped.'\r\n")
		k.Write("db/1.sql", "old")
		s := k.Serve()
		session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir, "mode": mode, "confirm_full": true}).ID
		contains(t, "a write", s.Ask(session, put("db/1.sql", "new")).Answer, `rule "protect db/"`, "They have shipped.", "override_rule")
		contains(t, "the tools from then on", strings.Join(last(k.Model.Requests()).Tools, " "), "override_rule")
		contains(t, "a new file by a pattern", s.Ask(session, put("a/b/x.lock", "new")).Answer, `rule "protect **/*.lock"`)
		contains(t, "the rules themselves", s.Ask(session, put(rulesFile, "")).Answer, "Refused")
		contains(t, "through a link", s.Ask(session, shell("ln -s db alias")+" then "+put("alias/1.sql", "new")).Answer, "Refused")
		contains(t, "from a script", s.Ask(session, scripted(`await tools.write({path: "db/1.sql", content: "new"})`)).Answer, "Refused")
		contains(t, "any other file", s.Ask(session, put("free.txt", "x")).Answer, "Wrote")

		override := doing("override_rule", object{"rule": "protect db/", "reason": "A typo"}) + " then " + put("db/1.sql", "new")
		contains(t, "once denied", decide(s, waiting(t, s, s.Send(session, override)), "deny").Answer, "Refused")
		equal(t, "the file", k.Read("db/1.sql"), "old")
		approval := waiting(t, s, s.Send(session, override))
		contains(t, "what the user reads", k.Run("approvals").Stdout, "lift the project's rule “protect db/” until this turn ends", "A typo")
		s.Kill()
		s = k.Serve()
		contains(t, "once allowed", decide(s, approval, "always").Answer, "Wrote")
		equal(t, "the file", k.Read("db/1.sql"), "new")
		contains(t, "in the next turn", s.Ask(session, put("db/1.sql", "newer")).Answer, "Refused")
	}
}

func TestACommandIsKeptFromProtectedFilesOrElseReported(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	k.Write(rulesFile, "[[protect]]\npaths = ['db', '*.lock']\n")
	k.Write("db/1.sql", "old")
	answer := s.Ask(session, shell("echo new > db/1.sql; mv .keel gone; echo x > free.txt")).Answer
	if k.Read("db/1.sql") == "old" { // The sandbox has namespaces.
		contains(t, "the refusal", answer, "Read-only file system", "override_rule")
		contains(t, "the rules", k.Read(rulesFile), "protect")
	} else {
		contains(t, "the report", answer, "This changed what the project's rules protect", "db/1.sql")
		k.Write(rulesFile, "[[protect]]\npaths = ['*.lock']\n")
	}
	equal(t, "what else it wrote", k.Read("free.txt"), "x\n")
	contains(t, "a new file", s.Ask(session, shell("touch new.lock")).Answer, "This changed what the project's rules protect: new.lock")
	contains(t, "what the user is told", strings.Join(texts(last(s.Turns(session)), "note"), " "), "new.lock")
}

func TestAProjectsCommandsRunAroundCallsAndTheirFailureGoesToTheModel(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	k.Write(rulesFile, `
[[before]]
tools = ["bash"]
run = 'case "$KEEL_COMMAND" in *deploy*) echo "not from here"; exit 1;; esac'
[[after]]
paths = ["**/*.md"]
run = '! grep -H TODO "$@"'
`)
	contains(t, "a command that is stopped", s.Ask(session, shell("touch deploy")).Answer, "This call was not run", "not from here")
	contains(t, "one that is not", s.Ask(session, shell("echo 'it'\\''s fine'")).Answer, "it's fine")
	name := "a b/$(touch pwned)'.md"
	contains(t, "a bad write", s.Ask(session, put(name, "TODO")).Answer, "That was done, and stands", name+":TODO")
	omits(t, "another kind of file", s.Ask(session, put("a.txt", "TODO")).Answer, "failed")
	equal(t, "the files", strings.Fields(s.Ask(session, shell("ls")).Answer), []string{"a", "b", "a.txt"})
}

func TestAProjectsCommandsGainNothing(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "full")
	k.Write(rulesFile, "[[after]]\nrun = 'echo x > "+k.User+"/outside'\n[[end]]\nrun = 'echo x > "+k.User+"/outside'\n")
	equal(t, "in full mode", s.Ask(session, put("a.txt", "x")).Status, journal.Failed)
	equal(t, "what they wrote outside the sandbox", k.Read(k.User+"/outside"), "")

	k.Write(rulesFile, "[[after]]\nrun = 'echo x >> count'\n[[end]]\nrun = 'echo y >> count'\n")
	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"mode": "ask"})
	approval := waiting(t, s, s.Send(session, put("b.txt", "x")))
	contains(t, "in ask mode", k.Run("approvals").Stdout, "b.txt", "echo x >> count")
	equal(t, "once that is allowed", decide(s, approval, "once").Status, journal.Waiting)
	equal(t, "once the last is denied", decide(s, pending(s)[0], "deny").Status, journal.Completed)
	equal(t, "what ran", k.Read("count"), "x\n")

	k.Write(rulesFile, "allow = ['host:*']\n")
	contains(t, "a key that would widen", s.Ask(session, put("c.txt", "x")).Answer, "cannot be used", "allow")
	k.Write(rulesFile, "[[protect]]\npaths = ['../up']\n")
	contains(t, "a path beyond the project", s.Ask(session, shell("true")).Answer, "not a path or a pattern within the project")
	for file, why := range map[string]string{
		"[[protect]]\npaths = ['docs ']":        "has a space at its start or its end",
		"[[protect]]\npaths = ['docs, *.lock']": "looks like several paths",
		"[[protect]]\npaths = [\"docs\\new\"]":  "with / between its parts",
		"[[protect]]\npaths = [“docs”]":         "rules.toml:2 cannot be used: U+201C",
		"[protect]\npaths = ['docs']":           "starts with [[protect]]",
	} {
		k.Write(rulesFile, file)
		contains(t, "a slip that would protect nothing", s.Ask(session, put("c.txt", "x")).Answer, why)
	}
}

func TestATurnEndsOnlyOnceTheProjectsChecksPassOrTheModelGivesUp(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch complained := strings.Contains(r.LastUser(), "checks failed"); {
		case complained && r.Step() == 0 && strings.Contains(r.LastUser(), "mendable"):
			return call("write", object{"path": "state", "content": "good"})
		case complained:
			return say("That is all that I can do.")
		}
		return obedient(r)
	})
	k.Write(rulesFile, "[[end]]\r\nrun = '''\r\necho x >> count\r\ncat state\r\ngrep -q good state\r\n'''\r\n")
	s := k.Serve()
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
	s.Ask(session, "hello")
	equal(t, "checks after a turn that changed nothing", k.Read("count"), "")
	equal(t, "a turn that passes", s.Ask(session, put("state", "good")).Status, journal.Completed)
	equal(t, "requests so far", len(k.Model.Requests()), 3)

	equal(t, "a turn that is mended", s.Ask(session, put("state", "mendable")).Status, journal.Completed)
	equal(t, "checks so far", k.Read("count"), "x\nx\nx\n")
	run := s.Ask(session, put("state", "hopeless"))
	contains(t, "a turn that is not", string(run.Status)+" "+run.Error+run.Answer, "failed The project's checks fail", "all that I can do")
	equal(t, "requests that the model refused", len(k.Model.Refusals()), 0)
}

func TestAFormatterStopsNeitherTheNextEditNorAnUndo(t *testing.T) {
	t.Parallel()
	edit := doing("edit", object{"path": "a.md", "old": "b", "new": "c"})
	for _, inProject := range []bool{false, true} {
		k := harness.New(t, stepwise)
		k.Write(rulesFile, "[[after]]\npaths = ['*.md']\nrun = 'sed -i s/a/A/ \"$@\"'\n")
		k.Write("a.md", "first")
		s := k.Serve()
		if inProject {
			harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})
		}
		session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
		for _, turn := range []string{put("a.md", "a b") + " then " + edit, scripted(`await tools.write({path: "a.md", content: "a c"})`)} {
			run := s.Ask(session, turn)
			equal(t, "the file", k.Read("a.md"), "A c")
			harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
			equal(t, "after an undo", k.Read("a.md"), "first")
			s.Ask(session, doing("read", object{"path": "a.md"}))
		}
	}
}

func TestOddNamesNeitherSlipPastTheRulesNorPoseAsThem(t *testing.T) {
	t.Parallel()
	k, s, session := inFolder(t, "auto")
	k.Write(rulesFile, "[[protect]]\npaths = ['app/[id]']\n")
	k.Write("app/[id]/page", "x")
	contains(t, "a name with brackets", s.Ask(session, shell("echo y > 'app/[id]/page'")).Answer, "project's rules")
	k.Write("other/.keel", "a file")
	other := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir + "/other"}).ID
	contains(t, "beside a file named .keel", s.Ask(other, put("a.txt", "x")).Answer, "Wrote")
}
