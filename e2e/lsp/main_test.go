//go:build linux

// Package lsp tests language servers through the built binary: a fake one, and with -real the real ones.
package lsp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/sandbox"
	"keel/internal/store"
)

// fakeFlag makes this program the fake server.
const fakeFlag = "fake-language-server"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == fakeFlag {
		serveFake(os.Args[2:])
	}
	harness.Main(m)
}

type object = harness.Object

// obedient makes the calls that a message lists, one at a time, and answers with the last result.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	line, _, _ := strings.Cut(r.LastUser(), "\n")
	var calls []any
	if _ = json.Unmarshal([]byte(line), &calls); 2*r.Step() < len(calls) {
		return fakemodel.Call(calls[2*r.Step()].(string), calls[2*r.Step()+1])
	}
	if results := r.Results(); len(results) > 0 {
		return fakemodel.Say(results[len(results)-1].Text)
	}
	return fakemodel.Say("Noted.")
}

// A rig is a running Keel with one session.
type rig struct {
	*testing.T
	*harness.Keel
	api     *harness.Server
	session string
	// runs are those that it has started.
	runs []string
}

// toy returns the config of the fake server.
func toy(flags ...string) string {
	self, _ := os.Executable() // Linux knows.
	command, _ := json.Marshal(append([]string{self, fakeFlag}, flags...))
	return fmt.Sprintf("[lsp.toy]\ncommand = %s\nextensions = [\".toy\"]\nmarkers = [\"toy.mod\"]\n", command)
}

// start runs Keel with a config, in a folder with some files, given as name and text.
func start(t *testing.T, config string, files ...string) *rig {
	t.Helper()
	if err := sandbox.Available(); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	r := &rig{T: t, Keel: harness.New(t, obedient)}
	for r.Configure(config); len(files) > 0; files = files[2:] {
		r.Write(files[0], files[1])
	}
	r.api = r.Serve()
	r.session = r.api.Session()
	return r
}

// register makes the folder a project, and moves to a session in that.
func (r *rig) register() (id string) {
	id = harness.Call[object](r.api, "POST /api/projects", object{"path": r.Dir})["id"].(string)
	r.session = r.api.Session()
	return id
}

// send starts a run of calls, each a tool and its arguments.
func (r *rig) send(calls ...any) (run string) {
	text, _ := json.Marshal(calls)
	r.runs = append(r.runs, r.api.Send(r.session, string(text)))
	return r.runs[len(r.runs)-1]
}

func (r *rig) do(calls ...any) string {
	r.Helper()
	run := r.api.Await(r.send(calls...))
	if run.Status != journal.Completed {
		r.Fatalf("%v is %s: %s", calls, run.Status, run.Error)
	}
	return run.Answer
}

func (r *rig) lsp(action, path, symbol string) string {
	r.Helper()
	return r.do("lsp", object{"action": action, "path": path, "symbol": symbol})
}

func renaming(path, symbol, name string) object {
	return object{"action": "rename", "path": path, "symbol": symbol, "new_name": name}
}

// edit returns an edit's result and, if the server was too slow for that, the later one with its errors.
func (r *rig) edit(path, old, replacement string) string {
	r.Helper()
	return r.settled(r.do("read", object{"path": path}, "edit", object{"path": path, "old": old, "new": replacement}), path)
}

func (r *rig) settled(result, path string) string {
	r.Helper()
	if strings.Contains(result, "still checking") {
		_, late, _ := strings.Cut(r.lsp("symbols", path, ""), "New errors")
		if result += "\n"; late != "" {
			result += "New errors" + late
		}
	}
	return result
}

func (r *rig) approval(run string) journal.Approval {
	r.Helper()
	if got := r.api.Await(run); got.Status != journal.Waiting {
		r.Fatalf("the run did not wait: %+v", got)
	}
	return harness.Call[store.Page[journal.Approval]](r.api, "GET /api/approvals", nil).Items[0]
}

func (r *rig) is(got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (r *rig) has(got string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			r.Errorf("%q is not in:\n%.3000s", want, got)
		}
	}
}

func (r *rig) lacks(got string, unwanted ...string) {
	r.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			r.Errorf("%q is in:\n%.3000s", text, got)
		}
	}
}

// processes returns the ids of those that this Keel has started, and whose command holds a word.
func (r *rig) processes(word string) (ids []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		if command, _ := os.ReadFile(process + "/cmdline"); strings.Contains(string(command), word) {
			if env, _ := os.ReadFile(process + "/environ"); strings.Contains(string(env), "HOME="+r.User+"\x00") {
				ids = append(ids, filepath.Base(process))
			}
		}
	}
	return ids
}

func (r *rig) awaitCount(word string, n int) {
	r.Helper()
	harness.Eventually(r.T, fmt.Sprintf("there are %d of %s", n, word), func() bool { return len(r.processes(word)) == n })
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
