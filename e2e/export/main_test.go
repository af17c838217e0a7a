//go:build linux

// Package export tests export_document through the built binary, and with -office against LibreOffice and Poppler.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// obedient makes the call that a file holds, and answers with its result. So no request is too long for the model.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	if results := r.Results(); r.Step() > 0 {
		return fakemodel.Say(results[len(results)-1].Text)
	}
	path, _, _ := strings.Cut(r.LastUser(), "\n")
	var call []any
	if text, _ := os.ReadFile(path); json.Unmarshal(text, &call) != nil {
		return fakemodel.Say("Noted.")
	}
	return fakemodel.Call(call[0].(string), call[1])
}

// A rig is a running Keel, whose folder has chart.png.
type rig struct {
	*testing.T
	*harness.Keel
	api *harness.Server
}

// start runs Keel with a config, on a machine that has only the fonts which match some patterns.
func start(t *testing.T, config string, fonts ...string) *rig {
	t.Helper()
	t.Parallel()
	r, share := &rig{T: t, Keel: harness.New(t, obedient)}, t.TempDir()
	r.must(os.Mkdir(share+"/fonts", 0o700))
	for _, pattern := range fonts {
		files, _ := filepath.Glob("/usr/share/fonts/*/*/" + pattern)
		if len(files) == 0 {
			t.Fatalf("no font %s is installed", pattern)
		}
		for _, file := range files {
			r.must(os.Symlink(file, filepath.Join(share, "fonts", filepath.Base(file))))
		}
	}
	r.Env = append(r.Env, "XDG_DATA_DIRS="+share)
	r.Configure(config)
	r.Write("chart.png", chart())
	r.api = r.Serve()
	return r
}

func chart() string {
	canvas := image.NewNRGBA(image.Rect(0, 0, 640, 280))
	for i := range 8 {
		draw.Draw(canvas, image.Rect(20+i*76, 220-i*26, 76+i*76, 280), image.NewUniform(color.RGBA{42, 157, 143, 255}), image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, canvas) // A buffer takes anything.
	return encoded.String()
}

// ledger is a table that is longer than a page.
func ledger(rows int) string {
	var table strings.Builder
	table.WriteString("\n## Ledger\n\n| Entry | Ship | Tons |\n|---|---|---|\n")
	for i := range rows {
		fmt.Fprintf(&table, "| E%d | Northern Star | %d |\n", i+1, 37*i)
	}
	return table.String()
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) file(path string) string {
	r.Helper()
	data, err := os.ReadFile(path)
	r.must(err)
	return string(data)
}

func (r *rig) made(name string) string {
	r.Helper()
	return r.file(filepath.Join(r.Dir, name))
}

func (r *rig) send(tool string, args object) (run string) {
	text, _ := json.Marshal([]any{tool, args})
	path := filepath.Join(r.TempDir(), "call")
	r.must(os.WriteFile(path, text, 0o600))
	return r.api.Send(r.api.Session(), path)
}

func (r *rig) do(tool string, args object) string {
	r.Helper()
	run := r.api.Await(r.send(tool, args))
	if run.Status != journal.Completed {
		r.Fatalf("%s is %s: %s", tool, run.Status, run.Error)
	}
	return run.Answer
}

func (r *rig) export(path, markdown string) string {
	r.Helper()
	return r.do("export_document", object{"path": path, "markdown": markdown})
}

func (r *rig) read(path string) string {
	r.Helper()
	return r.do("read", object{"path": path})
}

func (r *rig) has(got string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			r.Errorf("%q is not in:\n%.2500s", want, got)
		}
	}
}

func (r *rig) lacks(got string, unwanted ...string) {
	r.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			r.Errorf("%q is in:\n%.2500s", text, got)
		}
	}
}
