//go:build linux

// Package mcp tests the built binary as a client of MCP servers.
package mcp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/mcp"
	"keel/internal/store"
)

// TestMain makes this program the servers' too.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "serve" {
		serveStdio(os.Args[2])
		return
	}
	harness.Main(m)
}

type object = harness.Object

// obedient calls the tool that the user names, with the JSON that follows, and says the result.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	if results := r.Results(); r.Step() > 0 {
		return fakemodel.Say(results[len(results)-1].Text + ".")
	}
	line, _, _ := strings.Cut(r.LastUser(), "\n")
	if name, args, _ := strings.Cut(line, " "); strings.HasPrefix(args, "{") {
		return fakemodel.Call(name, args)
	}
	return fakemodel.Say(r.LastUser())
}

// A rig is a running Keel with one session.
type rig struct {
	*testing.T
	keel    *harness.Keel
	api     *harness.Server
	session string
	// dir is where its programs run.
	dir string
}

// start gives Keel a config in which PROGRAM is this one, and DIR its directory.
func start(t *testing.T, config string, env ...string) *rig {
	t.Helper()
	r := &rig{T: t, keel: harness.New(t, obedient)}
	r.dir, r.keel.Env = r.keel.User, append(r.keel.Env, env...)
	r.configure(config)
	r.api = r.keel.Serve()
	r.session = r.api.Session()
	return r
}

func (r *rig) configure(config string) {
	r.keel.Configure(strings.NewReplacer("PROGRAM", self(), "DIR", r.dir).Replace(config))
}

func self() string {
	path, _ := os.Executable() // Linux knows.
	return path
}

// local is the table of a program of some kind.
func local(name, kind string) string {
	return fmt.Sprintf("[mcp.%q]\ncommand = [\"PROGRAM\", \"serve\", %q]\ndir = \"DIR\"\n", name, kind)
}

// call has the model call a tool, and returns what it was told.
func (r *rig) call(name string, args object) string {
	r.Helper()
	encoded, _ := json.Marshal(args) // Tests pass plain values.
	run := r.api.Ask(r.session, name+" "+strings.Replace(string(encoded), "null", "{}", 1))
	if run.Status != journal.Completed {
		r.Fatalf("%s: the run is %s: %s", name, run.Status, run.Error)
	}
	return strings.TrimSuffix(run.Answer, ".")
}

func (r *rig) lastRequest() *fakemodel.Request {
	all := r.keel.Model.Requests()
	return all[len(all)-1]
}

func (r *rig) slash(line string) harness.Response {
	return r.api.Do("POST /api/sessions/"+r.session+"/commands", object{"line": line})
}

func (r *rig) status(name string) mcp.ServerStatus {
	r.Helper()
	for _, s := range harness.Call[store.Page[mcp.ServerStatus]](r.api, "GET /api/mcp/servers", nil).Items {
		if s.Name == name {
			return s
		}
	}
	r.Fatalf("%s is not listed", name)
	return mcp.ServerStatus{}
}

// run runs a keel command, which must exit with a code, and returns all that it printed.
func (r *rig) run(code int, args ...string) string {
	r.Helper()
	exit := r.keel.Run(args...)
	if exit.Code != code {
		r.Fatalf("keel %q exited with %d, want %d:\n%s%s", args, exit.Code, code, exit.Stdout, exit.Stderr)
	}
	return exit.Stdout + exit.Stderr
}

// processes counts those that work in the programs' directory.
func (r *rig) processes() (n int) {
	all, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range all {
		if cwd, _ := os.Readlink(link); cwd == r.dir {
			n++
		}
	}
	return n
}

// noted returns what the programs have written down.
func (r *rig) noted() string { return r.keel.Read(filepath.Join(r.dir, "notes")) }

func (r *rig) await(note string) {
	r.Helper()
	harness.Eventually(r, "a server notes "+note, func() bool { return strings.Contains(r.noted(), note) })
}

func (r *rig) saved(file string) string { return r.keel.Read(filepath.Join(r.keel.Home, file)) }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

func contains(t testing.TB, what, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.2000s", what, want, got)
		}
	}
}

func lacks(t testing.TB, what, got string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(got, word) {
			t.Errorf("%s holds %q:\n%.2000s", what, word, got)
		}
	}
}
