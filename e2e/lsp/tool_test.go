//go:build linux

package lsp

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"keel/e2e/harness"
)

const (
	library = "\ufeff“😀” def Größe\r\ndef File.Close\r\ndef Pipe.Close\r\n"
	user    = "\ufeff你好 😀 Größe 𝒳 Größe\r\nClose\n"
)

func TestSymbolsAreAddressedByName(t *testing.T) {
	r := start(t, toy()+"[permissions]\nmode = \"read-only\"", "a.toy", library, "sub dir/b.toy", strings.ReplaceAll(user, "𝒳", ""), "many.toy", "def Many\n"+strings.Repeat("Many\n", 150))
	r.is(r.lsp("references", "a.toy", "Größe"), "sub dir/b.toy:1: 你好 😀 Größe Größe")
	r.is(r.lsp("definition", "sub dir/b.toy", "Größe"), "a.toy:1: “😀” def Größe")
	r.is(r.lsp("type", "a.toy", "Pipe.Close"), "def Close\nA word.")
	r.is(r.lsp("implementations", "sub dir/b.toy", "Close"), "a.toy:2: def File.Close\na.toy:3: def Pipe.Close")
	r.has(r.lsp("references", "a.toy", "Close"), "ambiguous", "a.toy:2: File.Close", "a.toy:3: Pipe.Close")
	r.is(r.do("lsp", object{"action": "references", "path": "a.toy", "symbol": "Close", "line": 3}), "sub dir/b.toy:2: Close")
	r.is(r.lsp("symbols", "a.toy", ""), "a.toy:1: function Größe\na.toy:2: function File.Close\na.toy:3: function Pipe.Close")
	r.is(r.lsp("symbols", ".", "Grö"), "a.toy:1: function Größe")
	r.is(r.lsp("diagnostics", ".", ""), "toy found no errors or warnings.")
	r.has(r.lsp("references", "many.toy", "Many"), "many.toy:101: Many\n[50 more are not shown.]")
	r.has(r.lsp("references", "a.toy", "Grö"), "neither declares nor uses")
	r.has(r.do("lsp", renaming("a.toy", "Größe", "Size")), "read-only")
	r.is(r.Read("a.toy"), library)
}

func TestRenameIsApprovedAppliedAndUndone(t *testing.T) {
	r := start(t, toy()+"[permissions]\nmode = \"ask\"", "a.toy", library, "b.toy", user)
	run := r.send("lsp", renaming("b.toy", "Größe", "Maß"))
	approval := r.approval(run)
	r.has(approval.Diff, "def Maß", "😀 Maß 𝒳 Maß")
	r.is(r.Read("b.toy"), user)
	r.api.Do("POST /api/approvals/"+approval.ID, object{"decision": "session"})
	r.has(r.api.Await(run).Answer, "places: 3, files: 2")
	r.is(r.Read("a.toy")+r.Read("b.toy"), strings.ReplaceAll(library+user, "Größe", "Maß"))
	harness.Call[object](r.api, "POST /api/runs/"+run+"/undo", nil)
	r.is(r.Read("a.toy")+r.Read("b.toy"), library+user)
	r.has(r.lsp("references", "a.toy", "Größe"), "b.toy:1: ")
	r.awaitCount(fakeFlag, 1) // A grant to write is no reason for another.
}

func TestAnotherTypesMethodIsNotTakenForTheOneNamed(t *testing.T) {
	r := start(t, toy(), "a.toy", "def File.Close\ndef Pipe\n", "b.toy", "Close\n")
	r.is(r.lsp("references", "b.toy", "File.Close"), "b.toy:1: Close")
	for _, path := range []string{"a.toy", "b.toy"} {
		r.is(r.do("lsp", renaming(path, "Pipe.Close", "Shut")), path+` neither declares nor uses "Pipe.Close", but only File.Close`)
	}
	r.is(r.Read("b.toy"), "Close\n")
}

func TestARenameNeedsAValidAndFreeName(t *testing.T) {
	const declared = "def One\ndef Two\ndef File.Close\n"
	r := start(t, strings.Replace(toy(), "[lsp.toy]", "[lsp.typescript]", 1), "a.toy", declared, "b.toy", "One\n")
	r.has(r.do("lsp", renaming("b.toy", "One", "Two")), "a.toy:2 already declares Two")
	for _, name := range []string{"1st", "A-b", "#"} {
		r.has(r.do("lsp", renaming("b.toy", "One", name)), "not a valid name")
	}
	r.is(r.Read("a.toy"), declared)
	r.has(r.do("lsp", renaming("b.toy", "One", "Close")), "Renamed")
}

func TestALineSeparatorMovesNoPosition(t *testing.T) {
	r := start(t, toy(), "a.toy", "\u2028\ndef One\n", "b.toy", "x\u2029y\nOne\nz\n", "c.toy", "\u2028One\n")
	r.is(r.lsp("references", "a.toy", "One"), "b.toy:2: One\nc.toy:1: One")
	r.has(r.do("lsp", renaming("b.toy", "One", "Two")), "places: 3")
	r.is(r.Read("b.toy"), "x\u2029y\nTwo\nz\n")
}

func TestFilesThatWereNotCheckedAreNotCalledSound(t *testing.T) {
	r := start(t, toy(), "a.toy", "def One\n", "sub/binary.toy", "Lost\x00")
	r.has(r.lsp("diagnostics", "sub", ""), "is binary")
	r.has(r.lsp("diagnostics", ".", ""), "checked only 1 of 2 files")
	for _, module := range []string{"a", "b", "c", "d", "e"} {
		r.Write("modules/"+module+"/toy.mod", "")
		r.Write("modules/"+module+"/a.toy", "def One\n")
	}
	r.has(r.lsp("diagnostics", "modules", ""), "modules/e was left out")
}

func TestRulesOfTheUserHoldForServers(t *testing.T) {
	r := start(t, toy()+`[permissions]
deny = ["read:secret.toy", "write:kept.toy"]`, "a.toy", "def Leak def One\n", "kept.toy", "One\n", "secret.toy", "def Hunter2 One\n", "../private", "hunter3")
	leak := r.lsp("references", "a.toy", "Leak")
	r.has(leak, "secret.toy:1: [cannot be read", "private:1: [cannot be read")
	r.lacks(leak+r.lsp("symbols", ".", "Hunter")+r.lsp("symbols", "secret.toy", ""), "Hunter2", "hunter3")
	r.has(r.do("lsp", renaming("a.toy", "One", "Two")), "nothing was renamed", "kept.toy")
	r.is(r.Read("a.toy")+r.Read("kept.toy"), "def Leak def One\nOne\n")
	r.Write("new.toy", "One\n")
	r.is(r.lsp("references", "a.toy", "One"), "kept.toy:1: One\nnew.toy:1: One")
}

func TestBadInputGetsAClearResult(t *testing.T) {
	r := start(t, toy()+`[lsp.gopls]
command = ["no-such-gopls"]
[lsp.clangd]
disabled = true`, "a.go", "package a\n", "a.c", "int a;\n", "a.txt", "A\n", "binary.toy", "def A\x00", "huge.toy", strings.Repeat("A\n", 3<<20), "go.mod", "", "a.toy", "def A")
	r.must(os.Truncate(r.Dir+"/huge.toy", 1<<30))
	for path, want := range map[string]string{
		"a.go": "go install golang.org/x/tools/gopls", "a.c": "switched off", "a.txt": "[lsp.NAME]", "binary.toy": "is binary", "huge.toy": "too large",
		"absent.toy": "no such file", ".": "is a folder",
	} {
		r.has(r.lsp("references", path, "A"), want)
	}
	r.has(r.lsp("references", "a.toy", ""), "needs a symbol")
	r.has(r.lsp("rename", "a.toy", "A"), "needs new_name")
	r.lacks(r.edit("a.go", "package a", "package"), "\n")
	r.lacks(r.edit("a.toy", "def A", "B"), "\n") // It has no marker, and is in no project.
	r.awaitCount(fakeFlag, 0)
	r.has(r.Keel.Run("doctor").Stdout, "no-such-gopls, was not found", "toy (")
}

func TestNewErrorsComeWithTheirEdit(t *testing.T) {
	for _, way := range []string{"published", "pulled"} {
		t.Run(way, func(t *testing.T) {
			r := start(t, toy(way), "toy.mod", "", "a.toy", "def One\nOld\n", "b.toy", "Older\nOne\n")
			result := r.edit("a.toy", "def One\n", "\n\ndef Two\nNew Old\n")
			r.has(result, "New errors", "a.toy:4: undefined: New\na.toy:4: undefined: Old\nb.toy:2: undefined: One")
			r.lacks(result, "a.toy:5", "Older")
			r.lacks(r.edit("a.toy", "New Old", "def One"), "New errors")

			r.do("bash", object{"command": "echo def Made > c.toy; rm b.toy"})
			r.Write("d.toy", "def Typed One\n")
			r.lacks(r.edit("a.toy", "def Two", "Made Typed"), "New errors")
			r.is(r.lsp("references", "a.toy", "One"), "d.toy:1: def Typed One")
			script := `await tools.write({path: "e.toy", content: "Gone"}); await tools.write({path: "f.toy", content: "def Gone Lost"}); return 1`
			result = r.settled(r.do("codemode", object{"code": script}), "a.toy")
			r.has(result, "f.toy:1: undefined: Lost")
			r.lacks(result, "undefined: Gone")
		})
	}
}

func TestLateErrorsComeWithALaterResult(t *testing.T) {
	r := start(t, toy(), "hold", "", "a.toy", "def One\nOld\n")
	r.register()
	r.has(r.do("read", object{"path": "a.toy"}, "edit", object{"path": "a.toy", "old": "Old", "new": "Old New"}), "still checking")
	r.must(os.Remove(r.Dir + "/hold"))
	var result string
	harness.Eventually(t, "the errors come", func() bool {
		result = r.do("bash", object{"command": "echo done"})
		return strings.Contains(result, "New errors")
	})
	r.is(result, "done\nNew errors from an earlier edit:\na.toy:2: undefined: New")
	r.lacks(r.do("bash", object{"command": "echo done"}), "New errors")
}

func TestLateErrorsThatWereMendedAreNotTold(t *testing.T) {
	r := start(t, toy(), "toy.mod", "", "hold", "", "a.toy", "def One\n")
	r.has(r.do("write", object{"path": "b.toy", "content": "Mended Kept"}), "still checking")
	r.must(os.Remove(r.Dir + "/hold"))
	first := r.session
	r.session = r.api.Session()
	r.lsp("symbols", "a.toy", "") // It has the server only after the check.
	r.session = first
	r.is(r.do("bash", object{"command": "echo def Mended >> a.toy; echo done"}), "done\nNew errors from an earlier edit:\nb.toy:1: undefined: Kept")
}

func TestDiagnosticsWaitsForEveryEdit(t *testing.T) {
	r := start(t, toy(), "toy.mod", "", "hold", "", "a.toy", "def One\n")
	r.do("write", object{"path": "b.toy", "content": "First"}, "write", object{"path": "c.toy", "content": "Second"})
	run := r.send("lsp", object{"action": "diagnostics", "path": "a.toy"})
	r.AwaitRequests(4)
	r.must(os.Remove(r.Dir + "/hold"))
	r.has(r.api.Await(run).Answer, "undefined: First", "undefined: Second")
}

func TestAWorktreeHasAServerOfItsOwn(t *testing.T) {
	r := start(t, toy(), "sub/toy.mod", "", "sub/deep/a.toy", "def One\n", "sub/b.toy", "One\n")
	r.do("bash", object{"command": "git init -q && git add . && git -c user.name=t -c user.email=t@example.test commit -qm first"})
	r.register()
	task, _ := json.Marshal([]any{"lsp", renaming("sub/deep/a.toy", "One", "Two")})
	r.has(r.do("subagent", object{"task": string(task), "worktree": true}), "places: 2, files: 2")
	r.is(r.lsp("references", "sub/deep/a.toy", "One"), "sub/b.toy:1: One")
	r.awaitCount(fakeFlag, 2)
	tree := harness.Call[struct{ Items []struct{ ID string } }](r.api, "GET /api/worktrees", nil).Items[0]
	r.has(r.Keel.Run("worktree", "merge", tree.ID).Stdout, "Merged")
	r.is(r.lsp("references", "sub/deep/a.toy", "Two"), "sub/b.toy:1: Two")
}

func TestMaxReferencesCountsWhatAChangeAlters(t *testing.T) {
	r := start(t, toy()+"[lsp.gopls]\ncommand = [\"no-such-gopls\"]", ".keel/rules.toml", "max_references = 2\n",
		"a.toy", "def Wide x\ndef Narrow y\n", "b.toy", "Wide Wide Wide Narrow Narrow\n", "notes.txt", "x", "a.go", "package a")
	r.has(r.edit("a.toy", "Narrow y", "Narrow z"), "Replaced")
	r.has(r.edit("a.toy", "def Wide", "def Added\ndef Wide"), "Replaced")
	r.has(r.edit("notes.txt", "x", "y"), "Replaced")
	r.has(r.edit("a.toy", "Wide x", "Wide xx"), "Wide has 3 references, and the limit is 2")
	r.has(r.edit("a.toy", "def Wide x\n", ""), "Wide has 3 references")
	r.has(r.do("lsp", renaming("a.toy", "Wide", "Broad")), "Wide has 3 references")
	r.has(r.edit("a.go", "package a", "package b"), "could not be counted", "go install")
	r.is(r.Read("a.toy")+r.Read("a.go"), "def Added\ndef Wide x\ndef Narrow z\npackage a")
}
