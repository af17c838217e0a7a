//go:build linux

// Package desktop tests the desktop tools through the built binary, on a display and a bus that each test starts.
package desktop

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
)

var withDesktop = flag.Bool("desktop", false, "run the tests that need Xvfb, D-Bus and GTK")

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

const switchedOn = "[desktop]\ntools = true\n"

// A rig is a session of a running Keel, whose model makes the call that the test has lined up and answers with its result.
type rig struct {
	*testing.T
	*harness.Keel
	api     *harness.Server
	session string
	model   *model
}

type model struct {
	mu    sync.Mutex
	plans [][]fakemodel.Reply
	last  *fakemodel.Request
}

func start(t *testing.T, config string, env ...string) *rig {
	r := &rig{T: t, model: &model{}}
	r.Keel = harness.New(t, r.model.reply)
	r.Env = append(r.Env, env...)
	r.Configure(config)
	r.api = r.Serve()
	return r.another()
}

// another returns a new session of the same Keel.
func (r rig) another() *rig {
	r.session = r.api.Session()
	return &r
}

func (m *model) reply(request *fakemodel.Request) fakemodel.Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.last = request
	name, _, _ := strings.Cut(request.LastUser(), ":")
	if plan, err := strconv.Atoi(name); err == nil && request.Step() < len(m.plans[plan]) {
		return m.plans[plan][request.Step()]
	}
	for _, message := range slices.Backward(request.Messages) {
		if len(message.Results) > 0 {
			return fakemodel.Say(message.Results[len(message.Results)-1].Text)
		}
	}
	return fakemodel.Say("Noted.")
}

func (m *model) request() *fakemodel.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last
}

// plan returns a message that has the model make calls, one at a time.
func (r *rig) plan(calls ...fakemodel.Reply) string {
	r.model.mu.Lock()
	defer r.model.mu.Unlock()
	r.model.plans = append(r.model.plans, calls)
	return fmt.Sprint(len(r.model.plans)-1, ": ")
}

func windows() fakemodel.Reply { return fakemodel.Call("desktop_windows", object{}) }

func on(tool string, window int, more ...any) fakemodel.Reply {
	arguments := object{"window": window}
	for ; len(more) > 0; more = more[2:] {
		arguments[more[0].(string)] = more[1]
	}
	return fakemodel.Call(tool, arguments)
}

func look(window int, more ...any) fakemodel.Reply { return on("desktop_look", window, more...) }

func act(window, element int, action string, more ...any) fakemodel.Reply {
	return on("desktop_act", window, append(more, "element", element, "action", action)...)
}

func input(window int, action string, more ...any) fakemodel.Reply {
	return on("desktop_input", window, append(more, "action", action)...)
}

// do makes a call that must need no approval.
func (r *rig) do(call fakemodel.Reply) string {
	r.Helper()
	run := r.api.Ask(r.session, r.plan(call))
	if run.Status != journal.Completed {
		r.Fatalf("the run is %s: %s %v", run.Status, run.Error, r.pending())
	}
	return run.Answer
}

// ask makes calls, the first of which must wait.
func (r *rig) ask(calls ...fakemodel.Reply) (engine.Run, journal.Approval) {
	r.Helper()
	run := r.api.Ask(r.session, r.plan(calls...))
	waits := r.pending()
	if len(waits) != 1 {
		r.Fatalf("the run is %s, and did not ask: %s", run.Status, run.Answer)
	}
	return run, waits[0]
}

func (r *rig) answer(run engine.Run, wait journal.Approval, decision string) string {
	harness.Call[object](r.api, "POST /api/approvals/"+wait.ID, object{"decision": decision})
	return r.api.Await(run.ID).Answer
}

// decide makes a call whose approval must have a text in its needs or its note, answers, and returns the result.
func (r *rig) decide(decision, shown string, call fakemodel.Reply) string {
	r.Helper()
	run, wait := r.ask(call)
	r.has(fmt.Sprint(wait.Needs, wait.Note), shown)
	return r.answer(run, wait, decision)
}

func (r *rig) pending() []journal.Approval {
	all := harness.Call[store.Page[journal.Approval]](r.api, "GET /api/approvals", nil).Items
	return slices.DeleteFunc(all, func(a journal.Approval) bool { return a.SessionID != r.session })
}

// list has the first listing approved, and returns a window's number.
func (r *rig) list(title string) int {
	r.Helper()
	listed := r.decide("once", "view:windows", windows())
	harness.Eventually(r, "the window "+title, func() bool {
		if !strings.Contains(listed, title) {
			listed = r.do(windows())
		}
		return strings.Contains(listed, title)
	})
	return r.number(listed, title)
}

// open has a window approved for reading and acting, and returns its number and its tree.
func (r *rig) open(title string) (int, string) {
	r.Helper()
	window := r.list(title)
	return window, r.decide("once", "operate:", look(window, "will_act", true))
}

// number returns that of the first line with a text.
func (r *rig) number(lines, text string) int {
	r.Helper()
	found := regexp.MustCompile(`\[(\d+)\] .*` + regexp.QuoteMeta(text)).FindStringSubmatch(lines)
	if found == nil {
		r.Fatalf("no line has %s:\n%s", text, lines)
	}
	number, _ := strconv.Atoi(found[1])
	return number
}

func (r *rig) setMode(mode string) {
	harness.Call[object](r.api, "PATCH /api/sessions/"+r.session, object{"mode": mode, "confirm_full": true})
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
