//go:build linux

package apps_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/procfs"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/miniapp"
	"keel/internal/store"
)

// A sketch is a package in short.
type sketch struct {
	id, version string
	// tools are functions in JavaScript, each under its effect and its name, as in "read list".
	tools      map[string]string
	migrations []string
	// top comes before the module's default export, and exports are more members of that.
	top, exports string
	// manifest and files add to what the rest makes, or replace it.
	manifest object
	files    files
}

func (s sketch) draw() files {
	all, tools, handlers := files{}, []object{}, ""
	for _, key := range slices.Sorted(maps.Keys(s.tools)) {
		effect, name, _ := strings.Cut(key, " ")
		tools = append(tools, object{"name": name, "description": "Does " + name + ".", "effect": effect})
		handlers += name + ": " + s.tools[key] + ",\n"
	}
	for i, sql := range s.migrations {
		all[fmt.Sprintf("migrations/%03d.sql", i+1)] = sql
	}
	manifest := object{
		"id": s.id, "version": cmp.Or(s.version, "1"), "name": "The " + s.id, "description": "All about " + s.id,
		"server": "server.ts", "tools": tools, "data_version": len(s.migrations),
	}
	maps.Copy(manifest, s.manifest)
	all["app.json"] = encode(manifest)
	all["server.ts"] = "import { badge, Bytes, card, db, fetch, generate, Refusal, reply, schedule, sleep, transcribe } from 'keel';\n" +
		s.top + "\nexport default { tools: {\n" + handlers + "},\n" + s.exports + "};\n"
	maps.Copy(all, s.files)
	return all
}

// pad keeps texts, and says which version of it runs.
func pad(id, version string, migrations ...string) sketch {
	return sketch{id: id, version: version, migrations: append([]string{"CREATE TABLE items (text TEXT);"}, migrations...), tools: map[string]string{
		"write add":    `({text}) => db.run('INSERT INTO items (text) VALUES (?)', text).id`,
		"read list":    `() => db.all('SELECT text FROM items').map((row) => row.text)`,
		"read version": `() => ` + version,
	}}
}

// with returns it with another tool.
func (s sketch) with(tool, function string) sketch {
	s.tools = maps.Clone(s.tools)
	s.tools[tool] = function
	return s
}

func encode(value any) string {
	text, _ := json.MarshalIndent(value, "", " ") // Tests pass plain values.
	return string(text)
}

func (w *world) review(source string) miniapp.Review {
	w.Helper()
	return decode[miniapp.Review](w, w.succeed("POST /api/app-reviews", object{"source": source}))
}

// install returns the review.
func (w *world) install(s sketch) miniapp.Review {
	w.Helper()
	dir := w.write(s.draw())
	review := w.review(dir)
	w.succeed("POST /api/apps", object{"source": dir, "digest": review.Digest})
	return review
}

func (w *world) succeed(route string, body any) string {
	w.Helper()
	response, err := harness.Try(w.api.Request(route, body))
	if err != nil || response.Status >= 300 {
		w.Fatalf("%s: %d %v %.1500s", route, response.Status, err, response.Body)
	}
	return response.Body
}

// refusal calls a route that must fail, and returns why it did.
func (w *world) refusal(route string, body any) string {
	w.Helper()
	response, err := harness.Try(w.api.Request(route, body))
	if err != nil || response.Status < 400 {
		w.Fatalf("%s is not refused: %d %v %.1500s", route, response.Status, err, response.Body)
	}
	return decode[struct{ Detail string }](w, response.Body).Detail
}

// failure calls a tool that must fail, and returns why it did.
func (w *world) failure(id, tool, arguments string) string {
	w.Helper()
	return w.refusal("POST /api/apps/"+id+"/tools/"+tool, []byte(arguments))
}

// told has the model call a tool, and returns what it was told.
func (w *world) told(session, tool string, arguments object) string {
	w.Helper()
	run := w.api.Ask(session, order(tool, arguments))
	if run.Status != journal.Completed {
		w.Fatalf("the run that calls %s is %s: %s", tool, run.Status, run.Error)
	}
	return run.Answer
}

func order(tool string, arguments object) string {
	if arguments == nil {
		return "call " + tool + " {}"
	}
	encoded, _ := json.Marshal(arguments) // Tests pass plain values.
	return "call " + tool + " " + string(encoded)
}

// asked has the model make a call that must wait, and returns for what.
func (w *world) asked(session, tool string, arguments object) journal.Approval {
	w.Helper()
	run := w.api.Ask(session, order(tool, arguments))
	for _, approval := range harness.Call[store.Page[journal.Approval]](w.api, "GET /api/approvals", nil).Items {
		if approval.RunID == run.ID {
			return approval
		}
	}
	w.Fatalf("%s was not asked about: %s %s%s", tool, run.Status, run.Answer, run.Error)
	return journal.Approval{}
}

// decide returns what the model was then told.
func (w *world) decide(approval journal.Approval, decision string) string {
	w.Helper()
	w.succeed("POST /api/approvals/"+approval.ID, object{"decision": decision})
	return w.api.Await(approval.RunID).Answer
}

func (w *world) sessionIn(mode string) string {
	w.Helper()
	session := w.api.Session()
	w.succeed("PATCH /api/sessions/"+session, object{"mode": mode, "confirm_full": mode == "full"})
	return session
}

// offered returns the names of the tools in the model's latest request, and its system prompt.
func (w *world) offered() string {
	all := w.keel.Model.Requests()
	return strings.Join(all[len(all)-1].Tools, " ") + "\n" + all[len(all)-1].System
}

// children returns the server's processes.
func (w *world) children() (pids []int) {
	all, _ := procfs.AllProcs() // Then there are none.
	for _, process := range all {
		if stat, err := process.Stat(); err == nil && stat.PPID == w.api.Cmd.Process.Pid {
			pids = append(pids, process.PID)
		}
	}
	return pids
}

func (w *world) until(what string, holds func() bool) {
	w.Helper()
	harness.Eventually(w.T, what, holds)
}
