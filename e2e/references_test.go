//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/transcript"
)

// guarantee: file-reference-is-checked
func TestAReferenceIsResolvedWithinTheProject(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Configure("permissions.deny = [\"read:private\"]")
	for name, text := range map[string]string{
		"src/a.go": "line one\nline two\nline three\n", "src/my notes.md": "key " + harness.Key, "TOP.md": "from the top", "src/@odd": "odd one", "src/odd": "plain one",
		"private/diary": "CLOSED", "../outside": "OUTSIDE", "src/blob": "\x00\x01", "src/huge": "text",
	} {
		k.Write(name, text)
	}
	if os.Symlink(k.User+"/outside", k.Dir+"/src/link") != nil || os.Truncate(k.Dir+"/src/huge", 1<<30) != nil {
		t.Fatal("cannot make the files")
	}
	k.Run("project", "add")
	s := k.Serve()
	ask := func(message object) (toModel, toUser string) {
		session := harness.Call[object](s, "POST /api/sessions", object{"dir": k.Dir + "/src"})["id"].(string)
		s.Await(s.Post(session, message))
		return said(last(k.Model.Requests())), strings.Join(texts(s.Turns(session)[0], transcript.StepNote), "\n")
	}

	toModel, toUser := ask(object{"text": `看@a.go:2-2的内容，@"my notes.md", @TOP.md. And @src/ @huge @blob`})
	contains(t, "the model", toModel, "the file a.go", "line two", "the file my notes.md", k.Dir+"/TOP.md", "from the top", "\nodd\n", "too large to show: 1.1 GB", "binary file")
	lacks(t, "the model", toModel, "line one", "line three", harness.Key)
	contains(t, "the user", toUser, "@huge is too large", "@blob is not text")

	toModel, toUser = ask(object{"text": "@../../outside @" + k.User + "/outside @~/outside @link @private/diary @src/absent.go"})
	lacks(t, "the model", toModel, "OUTSIDE", "CLOSED", "[Keel: @")
	contains(t, "the user", toUser, "@../../outside was left out, because it leads outside", "@"+k.User+"/outside was", "@~/outside was", "@link was left out",
		"@private/diary was left out, because this session may not read it", "@src/absent.go names no file")

	for _, message := range []object{{"text": "me@a.go, @#12, @scope/package, @odd.route() and `@a.go`\n```\n@a.go"}, {"text": "@a.go", "foreign": true}} {
		toModel, toUser = ask(message)
		lacks(t, "the model", toModel, "[Keel: @")
		equal(t, "the user's notes", toUser, "")
	}

	piped := k.Command("ask", "Compare @TOP.md")
	piped.Stdin = strings.NewReader("@src/a.go")
	harness.Start(t, piped)()
	contains(t, "the model", said(last(k.Model.Requests())), "from the top")
	lacks(t, "the model", said(last(k.Model.Requests())), "line one")
	contains(t, "keel ask", k.Run("ask", "@../outside").Stderr, "leads outside")

	session := harness.Call[object](s, "POST /api/sessions", object{"dir": k.Dir + "/src"})["id"].(string)
	answer := s.Ask(session, doing("read", object{"path": "@odd"}, "read", object{"path": "@TOP.md"}, "read", object{"path": "@private/diary"},
		"edit", object{"edits": []object{{"path": "@a.go", "old": "one", "new": "1"}}})).Answer
	contains(t, "the results", answer, "odd one", "from the top", "denies", "(line 1) in a.go")
}

func TestAnEditRefusesAFileThatChangedSinceItWasSeen(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	const stale = "Read it again"
	long := strings.Repeat("filler\n", 10_000)
	edit := func(old, to string) string {
		return s.Ask(session, doing("edit", object{"path": "sub/f", "old": old, "new": to})).Answer
	}
	k.Write("sub/f", long+"a")
	contains(t, "a file never read", edit("a", "b"), "Replaced")
	k.Write("sub/f", long+"b")
	contains(t, "a file that was only saved again", edit("b", "c"), "Replaced")

	k.Write("sub/f", long+"c, by hand")
	s.Await(slash(s, session, "/compact").RunID)
	s.Ask(session, "This comes with the summary.")
	s.Kill()
	s = k.Serve()
	contains(t, "an edit", edit("c", "d"), stale)
	contains(t, "a write", s.Ask(session, writing("sub/f", "lost")).Answer, stale)
	s.Ask(session, doing("read", object{"path": "sub/../sub/f", "limit": 1}))
	contains(t, "after a read", edit("c", "d"), "Replaced")
	slash(s, session, "/undo")
	contains(t, "after an undo", edit("c", "d"), "Replaced")

	for _, look := range []string{"see @sub/f", doing("read", object{"path": "sub/f"})} {
		k.Write("sub/f", "x y z")
		s.Ask(session, look)
		k.Write("sub/f", "x y z!")
		contains(t, "changed after "+look, edit("x", "X"), stale)
	}
	script := `await tools.read({path: "sub/f"}); await Promise.all([..."xyz"].map(old => tools.edit({path: "sub/f", old, new: old.toUpperCase()})))`
	answer := s.Ask(session, doing("codemode", object{"code": script})).Answer
	equal(t, "after a script that said "+answer, k.Read("sub/f"), "X Y Z!")
	contains(t, "after a script", edit("!", "?"), "Replaced")
	s.Ask(session, doing("subagent", object{"task": doing("edit", object{"path": "sub/f", "old": "?", "new": "."})}))
	contains(t, "after a subagent", edit("Z.", "Z"), "Replaced")
}

func TestSeveralEditsApplyAsOne(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	k.Write("a", "one two")
	k.Write("b", "x x")
	edits := func(third string) string {
		return doing("edit", object{"path": "a", "all": true, "edits": []object{{"old": "one", "new": "1"}, {"path": "b", "old": "x", "new": ""}, {"old": third, "new": "1 2"}}})
	}
	contains(t, "a failure", s.Ask(session, edits("absent")).Answer, "edit 3 of 3 failed, so none was made", "old was not found")
	contains(t, "no new", s.Ask(session, doing("edit", object{"path": "a", "old": "one"})).Answer, "new is missing")
	equal(t, "the files", k.Read("a")+k.Read("b"), "one twox x")

	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"mode": "ask"})
	approval := waiting(t, s, s.Send(session, edits("1 two")))
	contains(t, "the diff", approval.Diff, "-one two", "+1 2", "-x x")
	decide(s, approval, "once")
	equal(t, "the files", k.Read("a")+"|"+k.Read("b"), "1 2| ")
	equal(t, "the subject", calls(last(s.Turns(session)))[0].Subject, "a, b")
}

func TestInARoomAnAgentsNameIsNoReference(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Write("critic", "A NAMESAKE")
	k.Write("plan.md", "the plan itself")
	k.Run("agent", "add", "critic")
	k.Run("project", "add")
	k.Run("ask", "--session", strings.TrimSpace(k.Run("room", "new", "keel", "critic").Stdout), "@critic weigh @plan.md")
	contains(t, "the member", said(last(k.Model.Requests())), "the plan itself")
	lacks(t, "the member", said(last(k.Model.Requests())), "A NAMESAKE")
}

func TestACommandsChangeInAProjectIsTheSessionsOwn(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write("f", "one\n")
	k.Run("project", "add")
	s := k.Serve()
	session := s.Session()
	s.Ask(session, "see @f")
	appendAndEdit := func(old string) string {
		return s.Ask(session, doing("bash", object{"command": "echo more >> f"}, "edit", object{"path": "f", "old": old, "new": "1"})).Answer
	}
	contains(t, "after its own command", appendAndEdit("one"), "Replaced")
	k.Write("f", "by hand\n")
	contains(t, "after the user's change and its own", appendAndEdit("by hand"), "Read it again")
}
