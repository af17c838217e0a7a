//go:build linux

// Package movein tests keel import through the built binary, and with -picoclaw on a directory that PicoClaw makes.
package movein

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"keel/e2e/harness"
	"keel/internal/automation"
	"keel/internal/memory"
	"keel/internal/movein"
	"keel/internal/store"
)

func TestMain(m *testing.M) { harness.Main(m) }

type files = map[string]string

// A rig is a Keel with no config, whose user has another program's data directory in its usual place.
type rig struct {
	*testing.T
	*harness.Keel
	program, source string
}

func start(t *testing.T, program string, all files) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{T: t, Keel: harness.Bare(t), program: program}
	r.source = filepath.Join(r.User, "."+program)
	r.put(all)
	return r
}

func (r *rig) put(all files) {
	for name, text := range all {
		r.Write(filepath.Join(r.source, name), text)
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// database makes one in the source, which stays open with its rows in its log, as a running program's does.
func (r *rig) database(name, statements string) *sql.DB {
	r.Helper()
	r.put(files{name: ""})
	db, err := sql.Open("sqlite", filepath.Join(r.source, name))
	r.must(err)
	r.Cleanup(func() { db.Close() })
	_, err = db.Exec("PRAGMA journal_mode = WAL;" + statements)
	r.must(err)
	return db
}

// contents returns all that is below a directory, but Keel's own bookkeeping.
func (r *rig) contents(dir string) (all string) {
	r.Helper()
	r.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), "keel.") && entry.Name() != "owner" {
			all += fmt.Sprintf("%s: %q\n", path, r.Read(path))
		}
		return err
	}))
	return all
}

func (r *rig) move(args ...string) (report movein.MoveReport) {
	r.Helper()
	exit := r.Keel.Run(append([]string{"import", r.program, "--json"}, args...)...)
	if err := json.Unmarshal([]byte(exit.Stdout), &report); err != nil || exit.Code != 0 {
		r.Fatalf("%+v", exit)
	}
	return report
}

// moveOnce checks what holds of every move, and returns its report with a line for each item.
func (r *rig) moveOnce() (lines string) {
	r.Helper()
	source, dry, own := r.contents(r.source), r.move("--dry-run"), r.contents(r.Home)
	if again := r.move("--dry-run"); r.contents(r.Home) != own || !slices.Equal(again.Items, dry.Items) {
		r.Errorf("a dry run changed something:\n%+v\n%+v", dry, again)
	}
	report := r.move()
	if !slices.Equal(report.Items, dry.Items) {
		r.Errorf("the dry run said\n%+v\nand the import\n%+v", dry.Items, report.Items)
	}
	own = r.contents(r.Home)
	if again := r.move(); again.Imported != 0 || again.Present != report.Imported+report.Present || r.contents(r.Home) != own {
		r.Errorf("a second import did something: %+v", again)
	}
	if r.contents(r.source) != source {
		r.Error("the source was written to")
	}
	for _, item := range report.Items {
		lines += fmt.Sprintf("%s %s %s>%s ×%d %s\n", item.Outcome, item.Kind, item.Name, item.As, item.Count, item.Note)
	}
	// Every key of the fixtures has this word in it.
	r.lacks(lines, "hush")
	if traces := r.Traces("hush"); slices.ContainsFunc(traces, func(name string) bool { return filepath.Base(name) != "secrets.toml" }) {
		r.Errorf("keys are in %v", traces)
	}
	return lines
}

func (r *rig) own(name string) string { return r.Read(filepath.Join(r.Home, name)) }

func (r *rig) link(name, target string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(filepath.Join(r.source, name)), 0o700))
	r.must(os.Symlink(target, filepath.Join(r.source, name)))
}

func (r *rig) has(got string, wanted ...string) {
	r.Helper()
	r.expect(true, got, wanted)
}

func (r *rig) lacks(got string, unwanted ...string) {
	r.Helper()
	r.expect(false, got, unwanted)
}

func (r *rig) expect(present bool, got string, texts []string) {
	r.Helper()
	if wrong := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(got, text) == present }); len(wrong) > 0 {
		r.Errorf("for each of %q, being there should be %v:\n%s", wrong, present, got)
	}
}

func memories(s *harness.Server, query string) (lines string) {
	for _, m := range harness.Call[store.Page[memory.Memory]](s, "GET /api/memories?limit=200"+query, nil).Items {
		lines += fmt.Sprintf("%s %s pinned=%v %s\n", m.Scope, m.Kind, m.Pinned, m.Text)
	}
	return lines
}

func automations(s *harness.Server) []automation.Automation {
	return harness.Call[store.Page[automation.Automation]](s, "GET /api/automations?limit=200", nil).Items
}

// timetables returns a line for each automation, none of which may be able to fire, write to a chat or do more than a session.
func (r *rig) timetables(s *harness.Server) (lines string) {
	r.Helper()
	for _, a := range automations(s) {
		if !a.Paused || a.To != "web" || a.Mode != "" || a.Check != "" || len(a.Grants) > 0 {
			r.Errorf("%+v", a)
		}
		lines += fmt.Sprintf("%s: %s%s%s %s agent=%s text=%q prompt=%q\n", a.Name, a.At, a.Every, a.Cron, a.Timezone, a.Agent, a.Text, a.Prompt)
	}
	return lines
}

func skillFile(name, body string) string {
	return "---\nname: " + name + "\ndescription: For " + name + ".\n---\n" + body + "\n"
}
