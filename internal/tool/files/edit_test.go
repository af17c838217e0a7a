package files

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

// apply makes the changes that a tool plans, as the gate does.
func apply[A any](plan func(context.Context, tool.Env, A) (tool.Result, error), env tool.Env, args A) (tool.Result, error) {
	result, err := plan(context.Background(), env, args)
	for _, c := range result.Changes {
		err = env.Workspace.Replace(c.Path, c.Before, c.After)
	}
	return result, err
}

func TestWriteReportsWhatChanged(t *testing.T) {
	env := envWith(t, map[string]string{"empty": "", "same": "new"})
	for path, want := range map[string][]tool.Change{
		"a/b/new": {{Path: env.Workspace.Dir + "/a/b/new", After: []byte("new"), NewDirs: 2}},
		"empty":   {{Path: env.Workspace.Dir + "/empty", Before: []byte{}, After: []byte("new")}},
		"same":    nil,
	} {
		result, err := apply(write, env, writeArgs{path, "new"})
		if err != nil || !reflect.DeepEqual(result.Changes, want) || workspacetest.Read(t, env.Workspace.Dir, path) != "new" {
			t.Errorf("%s: got %+v, %v", path, result, err)
		}
	}
	expect(t, said(apply(write, env, writeArgs{"dir/", ""})), "names a directory")
}

func TestWriteKeepsWhatReadHides(t *testing.T) {
	for name, c := range map[string]struct{ before, content, after string }{
		"CRLF":           {"a\r\nb", "x\ny\n", "x\r\ny\r\n"},
		"CR sent":        {"a\r\n", "x\r\ny\n", "x\r\ny\n"},
		"mixed":          {"a\r\nb\n", "x\ny\n", "x\ny\n"},
		"no line ending": {"a", "x\n", "x\n"},
		"BOM":            {"\ufeffa\r\n", "你\n", "\ufeff你\r\n"},
		"BOM sent too":   {"\ufeffa", "\ufeffx", "\ufeffx"},
		"only BOM sent":  {"a", "\ufeffx", "\ufeffx"},
		"UTF-16":         {utf16LE("a\r\n"), "😀\n", utf16LE("😀\r\n")},
		"binary":         {"\x00\r\n", "x\n", "x\n"},
	} {
		env := envWith(t, map[string]string{"old": c.before})
		for path, want := range map[string]string{"old": c.after, "new": c.content} {
			expect(t, said(apply(write, env, writeArgs{path, c.content})), fmt.Sprintf("Wrote %d bytes", len(want)))
			if got := workspacetest.Read(t, env.Workspace.Dir, path); got != want {
				t.Errorf("%s, %s file: got %q, want %q", name, path, got, want)
			}
		}
	}
}

func TestTMPDIRIsTheShells(t *testing.T) {
	env := envWith(t, nil)
	expect(t, said(apply(write, env, writeArgs{"$TMPDIR", ""})), "is a directory")
	file := env.Workspace.Temp() + "/x.py"
	expect(t, said(apply(write, env, writeArgs{"$TMPDIR/x.py", "x"})), "Wrote 1 bytes to "+file)
	for _, args := range []globArgs{{"*.py", "$TMPDIR"}, {"$TMPDIR/*.py", "elsewhere"}, {"${TMPDIR}/**/*.py", ""}} {
		expect(t, said(glob(t.Context(), env, args)), file)
	}
}

func TestEditKeepsWhatItDoesNotTouch(t *testing.T) {
	for name, c := range map[string]struct{ before, old, new, after string }{
		"LF":                    {"a\nb\n", "b", "x\ny", "a\nx\ny\n"},
		"LF sent for CRLF":      {"a\r\nb\r\nc\r\n", "a\nb\n", "x\ny\nz\n", "x\r\ny\r\nz\r\nc\r\n"},
		"CRLF sent for LF":      {"a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"},
		"mixed, lines replaced": {"a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "A\nB\nC\nD", "A\r\nB\nC\r\nD\n"},
		"mixed, line added":     {"a\nb\r\nc\nd\r\n", "a\nb\nc\nd", "a\nx\nb\nc\nd", "a\nx\r\nb\r\nc\nd\r\n"},
		"line removed":          {"a\r\nb\r\nc", "\nb", "", "a\r\nc"},
		"no final newline":      {"a\r\nb", "b", "b\nc", "a\r\nb\r\nc"},
		"BOM":                   {"\ufeffa\r\n", "a", "你", "\ufeff你\r\n"},
		"UTF-16":                {utf16LE("你\r\n😀\r\n"), "你\n😀", "他\n😁", utf16LE("他\r\n😁\r\n")},
		"Latin-1":               {"caf\xe9 a", " a", " b", "caf\xe9 b"},
		"every match":           {"aaa\r\naa\n", "aa", "b\n", "b\r\na\r\nb\n\n"},
	} {
		env := envWith(t, map[string]string{"f": c.before})
		result, err := apply(edit, env, editArgs{Path: "f", Old: c.old, New: &c.new, All: name == "every match"})
		must(t, err)
		got, change := workspacetest.Read(t, env.Workspace.Dir, "f"), result.Changes[0]
		if got != c.after || string(change.Before) != c.before || string(change.After) != c.after {
			t.Errorf("%s: got %q, want %q", name, got, c.after)
		}
	}
}

func TestEditSaysWhyNot(t *testing.T) {
	files := map[string]string{
		"code":  "package x\n\nfunc total(n int) int {\n\treturn n + 1\n}\n\nvar aaa int\n",
		"latin": "caf\xe9", "binary": "a\x00", "damaged": utf16LE("a") + "\x00\xd8",
	}
	env := envWith(t, files)
	for args, want := range map[struct{ Path, Old, New string }]string{
		{Path: "code", Old: "func total(n int) int {\n    return n+1"}: "line 3:\nfunc total(n int) int {\n\treturn n + 1",
		{Path: "code", Old: "something else entirely"}:                 "Nothing in the file is close",
		{Path: "code", Old: "int"}:                                     "3 places (lines 3, 3, 7)",
		{Path: "code", Old: "aa"}:                                      "2 places",
		{Path: "code", New: "x"}:                                       "old is empty",
		{Path: "code", Old: "x", New: "x"}:                             "the same",
		{Path: "latin", Old: "caf", New: "thé"}:                        "not UTF-8",
		{Path: "binary", Old: "a"}:                                     "binary",
		{Path: "damaged", Old: "a"}:                                    "damaged UTF-16",
		{Path: "absent", Old: "a"}:                                     "does not exist",
	} {
		expect(t, said(apply(edit, env, editArgs{Path: args.Path, Old: args.Old, New: &args.New})), "error: ", want)
	}
	expect(t, said(apply(edit, env, editArgs{Path: "code", Old: "a", New: new(strings.Repeat("x", workspace.MaxChange/2)), All: true})), "over 32 MB")
	for name, want := range files {
		if got := workspacetest.Read(t, env.Workspace.Dir, name); got != want {
			t.Errorf("%s became %q", name, got)
		}
	}
}

func TestEditsAtOnceAllLand(t *testing.T) {
	env := envWith(t, map[string]string{"f": "01234567"})
	blobs, err := blob.Open(t.TempDir())
	must(t, err)
	gate := tool.Gate{Blobs: blobs}
	caller := tool.Caller{
		Workspace: env.Workspace,
		Kit:       tool.Kit{Core: Tools()},
		Policy:    func() (permission.Policy, error) { return permission.Policy{}, nil },
		Intend:    func(journal.Body) error { return nil },
	}
	var editing sync.WaitGroup
	for i := range 8 {
		editing.Go(func() {
			outcome, _ := gate.Run(t.Context(), caller, tool.Call{Call: model.Call{Name: "edit", Arguments: fmt.Sprintf(`{"path":"f","old":"%d","new":"x"}`, i)}})
			expect(t, outcome.(journal.Receipt).Text, "Replaced")
		})
	}
	editing.Wait()
	if got := workspacetest.Read(t, env.Workspace.Dir, "f"); got != "xxxxxxxx" {
		t.Errorf("got %q", got)
	}
}

func FuzzEditChangesOnlyTheMatch(f *testing.F) {
	f.Add("a\r\nb\nc\r\n", "b\nc", "x\n\ny")
	f.Fuzz(func(t *testing.T, content, old, replacement string) {
		doc, err := parse([]byte(content))
		if err != nil || old == "" || doc.charset.bom != "" || strings.Contains(doc.text+replacement, "\r") {
			return
		}
		after, err := doc.replace(find(doc.text, old, true), old, replacement)
		if want := strings.ReplaceAll(doc.text, old, replacement); err != nil || toLF(string(after)) != want {
			t.Errorf("got %q (%v), want %q", after, err, want)
		}
	})
}
