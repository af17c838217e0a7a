//go:build unix

// Package terminal_test uses the built binary as a person or a shell script would.
package terminal_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestMain(m *testing.M) { harness.Main(m) }

// said is what the user sent last, without what Keel adds.
func said(r *fakemodel.Request) string {
	text, _, _ := strings.Cut(r.LastUser(), "[Keel:")
	text, _, _ = strings.Cut(text, "[Attached image:")
	return strings.TrimSpace(text)
}

// obliging does what a few words ask for, and repeats anything else.
func obliging(r *fakemodel.Request) fakemodel.Reply {
	switch text := said(r); text {
	case "work":
		return fakemodel.Steps(
			fakemodel.Call("read", harness.Object{"path": "missing.txt"}),
			fakemodel.Call("edit", harness.Object{"path": "notes.txt", "old": "milk", "new": "tea"}),
			fakemodel.Reply{Text: "Checking.\x1b]0;title\a"}.Call("bash", harness.Object{"command": `printf '\033[2J'; cat notes.txt`}),
			fakemodel.Say("All **done**."),
		)(r)
	case "steps":
		list := func(first, second string) fakemodel.Reply {
			return fakemodel.Call("checklist", harness.Object{"items": []harness.Object{
				{"text": "Read\x1b[2J the\nnotes", "state": first}, {"text": "Answer", "state": second},
			}})
		}
		return fakemodel.Steps(list("doing", "todo"), list("done", "done"), fakemodel.Say("Both done."))(r)
	case "fail":
		return fakemodel.Reply{Fail: fakemodel.Quota}
	case "refuse":
		return fakemodel.Reply{Text: "So far", Finish: fakemodel.Filtered}
	case "describe":
		images := len(r.Messages[len(r.Messages)-1].Images)
		return fakemodel.Say(fmt.Sprintf("model %s, messages %d, images %d", r.Model, len(r.Messages), images))
	default:
		return fakemodel.Say("heard: " + text)
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	model := harness.Fake(t, fakemodel.Config{Script: obliging, Models: []string{"m", "big"}})
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "remember": remember, "unescape": unescape},
		Setup: func(env *testscript.Env) error {
			home := t.TempDir()
			env.Setenv("KEEL_HOME", home)
			env.Setenv("PATH", filepath.Dir(harness.Binary())+":"+env.Getenv("PATH"))
			config := "model = \"fake/m\"\ntitles = false\n" + harness.Provider("fake", model)
			return os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600)
		},
	})
}

// exits CODE COMMAND... runs a command that must fail with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit code %s, got %v", args[0], err)
	}
}

// remember NAME PATTERN sets a variable to the first match in stdout.
func remember(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindString(ts.ReadFile("stdout"))
	if match == "" {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], match)
}

// unescape FILE TEXT writes bytes that are given as in a Go string.
func unescape(ts *testscript.TestScript, _ bool, args []string) {
	data, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), []byte(data), 0o600)))
}
