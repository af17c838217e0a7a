//go:build linux

// Package teams tests leaders, workers, cards and handbooks through the built binary.
package teams

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/project"
	"keel/internal/store"
	"keel/internal/team"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// A world is one Keel with one project.
type world struct {
	*testing.T
	*harness.Server
	keel            *harness.Keel
	project, leader string
}

func start(t *testing.T, script fakemodel.Script, config string) *world {
	t.Parallel()
	w := &world{T: t, keel: harness.New(t, script)}
	w.keel.Configure(config)
	w.Server = w.keel.Serve()
	w.register()
	return w
}

func (w *world) register() {
	w.Helper()
	p := harness.Call[project.Project](w.Server, "POST /api/projects", object{"path": w.keel.Dir})
	w.project, w.leader = p.ID, p.LeaderID
}

func (w *world) restart() {
	w.Kill()
	w.Server = w.keel.Serve()
}

// its puts the project's path in a route, as in "GET /team".
func (w *world) its(route string) string {
	return strings.Replace(route, " /", " /api/projects/"+w.project+"/", 1)
}

func (w *world) team() team.Team {
	w.Helper()
	return harness.Call[team.Team](w.Server, w.its("GET /team"), nil)
}

func (w *world) replace() {
	w.Helper()
	w.leader = harness.Call[team.Team](w.Server, w.its("POST /leader"), nil).Leader.SessionID
}

func (w *world) worker(name string) team.Teammate {
	w.Helper()
	all := w.team().Workers
	i := slices.IndexFunc(all, func(m team.Teammate) bool { return m.Name == name })
	if i < 0 {
		w.Fatalf("there is no worker %s in %+v", name, all)
	}
	return all[i]
}

func (w *world) card(route string, body any) team.ProjectCard {
	w.Helper()
	return harness.Call[team.ProjectCard](w.Server, route, body)
}

func (w *world) board(query string) (titles []string) {
	w.Helper()
	for _, c := range harness.Call[store.Page[team.ProjectCard]](w.Server, w.its("GET /cards"+query), nil).Items {
		titles = append(titles, fmt.Sprintf("#%d %s %s", c.Number, c.Title, c.Status))
	}
	return titles
}

func (w *world) until(what string, holds func() bool) {
	w.Helper()
	harness.Eventually(w.T, what, holds)
}

// order has the leader make a call, and returns its result.
func (w *world) order(tool string, arguments object) string {
	w.Helper()
	return w.Ask(w.leader, calling(tool, arguments)).Answer
}

// reports returns all that some leaders have been given.
func (w *world) reports(leaders ...string) (all []journal.Report) {
	w.Helper()
	for _, leader := range leaders {
		for _, turn := range w.Turns(leader) {
			all = append(all, turn.Input.Reports...)
		}
	}
	return all
}

// awaitReports returns the leader's once it has had so many, and is at rest.
func (w *world) awaitReports(n int) []journal.Report {
	w.Helper()
	w.until(fmt.Sprint("the leader has had ", n, " reports"), func() bool { return len(w.reports(w.leader)) >= n && w.team().Leader.Light != team.Running })
	return w.reports(w.leader)
}

func (w *world) awaitWait() journal.Approval {
	w.Helper()
	var open []journal.Approval
	w.until("something waits", func() bool {
		open = harness.Call[store.Page[journal.Approval]](w.Server, "GET /api/approvals", nil).Items
		return len(open) > 0
	})
	return open[0]
}

// heard returns the first request whose latest message starts with a text.
func (w *world) heard(text string) (request *fakemodel.Request) {
	w.Helper()
	w.until("the model hears "+text, func() bool {
		all := w.keel.Model.Requests()
		if i := slices.IndexFunc(all, func(r *fakemodel.Request) bool { return strings.HasPrefix(r.LastUser(), text) }); i >= 0 {
			request = all[i]
		}
		return request != nil
	})
	return request
}

// tell says something in a session, and returns the request that was made of it.
func (w *world) tell(session, text string) *fakemodel.Request {
	w.Helper()
	w.Ask(session, text)
	return w.heard(text)
}

func (w *world) holds(got string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			w.Errorf("there is no %q in:\n%.3000s", want, got)
		}
	}
}

func (w *world) lacks(got string, unwanted ...string) {
	w.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			w.Errorf("there is %q in:\n%.3000s", text, got)
		}
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

func (w *world) answers(status int, route string, body any, detail ...string) {
	w.Helper()
	response := w.Do(route, body)
	if response.Status != status {
		w.Errorf("%s gave %d %.500s; want %d", route, response.Status, response.Body, status)
	}
	w.holds(response.Body, detail...)
}

func isReport(r *fakemodel.Request) bool { return strings.HasPrefix(r.LastUser(), "[Keel: Report") }

// obedient makes the call of each line that reads "call TOOL ARGUMENTS", and then says their results.
// It never finishes "hang", notes a report, and echoes all else.
func obedient(r *fakemodel.Request) (reply fakemodel.Reply) {
	first, _, _ := strings.Cut(r.LastUser(), "\n")
	switch {
	case isReport(r):
		return fakemodel.Say("Noted.")
	case first == "hang":
		return fakemodel.Reply{Text: "Never said.", Hold: make(chan struct{})}
	case !strings.HasPrefix(first, "call "):
		return fakemodel.Say("re: " + first)
	}
	for _, result := range r.Results() {
		reply.Text += result.Text + "\n"
	}
	for line := range strings.Lines(r.LastUser()) {
		if order, is := strings.CutPrefix(strings.TrimSpace(line), "call "); is && r.Step() == 0 {
			tool, arguments, _ := strings.Cut(order, " ")
			reply = reply.Call(tool, arguments)
		}
	}
	return reply
}

// holding is obedient, but that it answers a text only once that is released.
func holding(text string, release <-chan struct{}) fakemodel.Script {
	return func(r *fakemodel.Request) fakemodel.Reply {
		reply := obedient(r)
		if strings.HasPrefix(r.LastUser(), text) {
			reply.Hold = release
		}
		return reply
	}
}

func calling(tool string, arguments object) string {
	encoded, _ := json.Marshal(arguments) // Tests pass plain values.
	return "call " + tool + " " + string(encoded) + "\n"
}

func gist(reports []journal.Report) (lines []string) {
	for _, r := range reports {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Worker, r.Status, r.Text)))
	}
	slices.Sort(lines)
	return lines
}
