//go:build linux

// Package documents tests reading and editing documents through the built binary, and with -office against LibreOffice.
// LibreOffice wrote the DOCX, XLSX, PPTX and PDF files in testdata, from the flat OpenDocument files beside them.
package documents

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// A rig is a session whose model makes the call that a message spells out, and answers with its result.
type rig struct {
	*harness.Keel
	t       *testing.T
	api     *harness.Server
	session string
}

type order struct {
	Tool string
	Args object
}

func start(t *testing.T, samples ...string) *rig {
	t.Parallel()
	r := &rig{t: t, Keel: harness.New(t, func(request *fakemodel.Request) fakemodel.Reply {
		var o order
		if results := request.Results(); request.Step() > 0 {
			return fakemodel.Say(results[len(results)-1].Text)
		} else if json.NewDecoder(strings.NewReader(request.LastUser())).Decode(&o) != nil {
			return fakemodel.Echo(request)
		}
		return fakemodel.Call(o.Tool, o.Args)
	})}
	for _, name := range samples {
		r.Write(name, sampleFile(t, name))
	}
	r.api = r.Serve()
	r.session = r.api.Session()
	return r
}

func sampleFile(t *testing.T, name string) string {
	return string(must(os.ReadFile("testdata/" + name))(t))
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (r *rig) put(name string, data []byte) { r.Write(name, string(data)) }

func (r *rig) send(tool string, args object) (run string) {
	return r.api.Send(r.session, string(must(json.Marshal(order{tool, args}))(r.t)))
}

func (r *rig) call(tool string, args object) string {
	r.t.Helper()
	run := r.api.Await(r.send(tool, args))
	if run.Answer == "" {
		r.t.Fatalf("%s %v is %s: %s", tool, args, run.Status, run.Error)
	}
	return run.Answer
}

func (r *rig) read(path string) string { return r.call("read", object{"path": path}) }

// expect checks that a text has each of some others, or lacks those that begin with "not ".
func (r *rig) expect(got string, wanted ...string) {
	r.t.Helper()
	for _, want := range wanted {
		if text, absent := strings.CutPrefix(want, "not "); strings.Contains(got, text) == absent {
			r.t.Errorf("want %q in:\n%.4000s", want, got)
		}
	}
}
