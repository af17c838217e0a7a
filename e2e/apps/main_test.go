//go:build linux

// Package apps_test drives apps and extensions through the built binary.
package apps_test

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/miniapp"
)

func TestMain(m *testing.M) {
	// The tests of code that loops spend their time waiting for its deadline.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	harness.Main(m)
}

type object = harness.Object

// files are a package's, by their paths.
type files = map[string]string

// obedient answers "call TOOL ARGUMENTS" with that call and then its result, and echoes all else.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	_, rest, isOrder := strings.Cut("\n"+r.LastUser(), "\ncall ")
	order, _, _ := strings.Cut(rest, "\n")
	switch name, arguments, _ := strings.Cut(order, " "); {
	case !isOrder:
		return fakemodel.Say("re: " + r.LastUser())
	case r.Step() == 0:
		return fakemodel.Call(name, arguments)
	}
	return fakemodel.Say(r.Results()[0].Text)
}

// A world is one Keel. Its methods fail the test that it is for.
type world struct {
	*testing.T
	keel *harness.Keel
	api  *harness.Server
}

// newWorld returns one with no server yet.
func newWorld(t *testing.T, script fakemodel.Script, env ...string) *world {
	t.Parallel()
	w := &world{T: t, keel: harness.New(t, script)}
	w.keel.Env = append(w.keel.Env, env...)
	return w
}

// start returns one that is serving, with the obedient model.
func start(t *testing.T, env ...string) *world {
	w := newWorld(t, obedient, env...)
	w.api = w.keel.Serve()
	return w
}

// crash is kill -9, and a new start.
func (w *world) crash() {
	w.api.Kill()
	w.api = w.keel.Serve()
}

// write makes a folder of a package's files, and returns its path.
func (w *world) write(f files) string {
	dir := w.TempDir()
	for name, text := range f {
		w.keel.Write(filepath.Join(dir, name), text)
	}
	return dir
}

// do calls a route, which must answer with a status, and returns the body.
func (w *world) do(status int, route string, body any) string {
	w.Helper()
	response, err := harness.Try(w.api.Request(route, body))
	if err != nil || response.Status != status {
		w.Fatalf("%s: got %d, want %d: %v %.1500s", route, response.Status, status, err, response.Body)
	}
	return strings.TrimSpace(response.Body)
}

func decode[T any](w *world, text string) (value T) {
	w.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		w.Fatalf("%v in %.1500s", err, text)
	}
	return value
}

func (w *world) app(id string) miniapp.App {
	w.Helper()
	return decode[miniapp.App](w, w.do(200, "GET /api/apps/"+id, nil))
}

// call calls an app's tool over the API, and returns its value as JSON.
func (w *world) call(id, tool, arguments string) string {
	w.Helper()
	return string(decode[struct{ Value json.RawMessage }](w, w.do(200, "POST /api/apps/"+id+"/tools/"+tool, []byte(arguments))).Value)
}

// run runs a keel command, which must exit with a code, and returns all that it printed.
func (w *world) run(code int, args ...string) string {
	w.Helper()
	exit := w.keel.Run(args...)
	if exit.Code != code {
		w.Fatalf("keel %q exited with %d, want %d:\n%s%s", args, exit.Code, code, exit.Stdout, exit.Stderr)
	}
	return exit.Stdout + exit.Stderr
}

func (w *world) holds(got string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			w.Errorf("%q is not in:\n%.1500s", want, got)
		}
	}
}

func (w *world) lacks(got string, unwanted ...string) {
	w.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			w.Errorf("%q is in:\n%.1500s", text, got)
		}
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}
