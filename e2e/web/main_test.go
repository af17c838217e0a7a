//go:build linux

// Package web tests search, fetch and the browser through the built binary, against sites that the tests serve.
package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// A rig is a running Keel with one session. Its model makes the calls that the test
// has lined up, which no message spells out, so that an address in one is the model's own.
type rig struct {
	*testing.T
	*harness.Keel
	api     *harness.Server
	session string

	mu    sync.Mutex
	plans map[string][]any
}

func start(t *testing.T, config string, open ...*site) *rig {
	r := &rig{T: t, plans: map[string][]any{}}
	r.Keel = harness.New(t, r.reply)
	var hosts []string
	for _, s := range open {
		hosts = append(hosts, s.host)
	}
	allowed, _ := json.Marshal(append(hosts, "*"))
	// The rule keeps a browser from calling its makers.
	r.Configure(fmt.Sprintf("%s\n[permissions]\nallow_hosts = %s\ndeny = [\"net:*.com\"]\n", config, allowed))
	r.api = r.Serve()
	r.session = r.api.Session()
	return r
}

func (r *rig) reply(request *fakemodel.Request) fakemodel.Reply {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, _, _ := strings.Cut(request.LastUser(), ":")
	if calls := r.plans[name]; 2*request.Step() < len(calls) {
		return fakemodel.Call(calls[2*request.Step()].(string), calls[2*request.Step()+1])
	}
	for _, message := range slices.Backward(request.Messages) {
		if len(message.Results) > 0 {
			return fakemodel.Say(message.Results[len(message.Results)-1].Text)
		}
	}
	return fakemodel.Say("Noted.")
}

// plan returns a message that has the model make calls, one at a time, and answer with the last result.
func (r *rig) plan(calls ...any) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := fmt.Sprint("plan ", len(r.plans))
	r.plans[name] = calls
	return name + ": "
}

// do makes calls that must need no approval.
func (r *rig) do(calls ...any) string {
	r.Helper()
	return r.say(r.plan(calls...))
}

func (r *rig) say(message string) string {
	r.Helper()
	run := r.api.Ask(r.session, message)
	if run.Status != journal.Completed {
		r.Fatalf("the run is %s: %s %v", run.Status, run.Error, r.pending())
	}
	return run.Answer
}

// decide makes calls that must ask for a need, answers, and returns the result.
func (r *rig) decide(decision, need string, calls ...any) string {
	r.Helper()
	run := r.api.Ask(r.session, r.plan(calls...))
	waits := r.pending()
	if len(waits) != 1 {
		r.Fatalf("the run is %s, and did not ask for %s: %s", run.Status, need, run.Answer)
	}
	r.has(fmt.Sprint(waits[0].Needs), need)
	harness.Call[object](r.api, "POST /api/approvals/"+waits[0].ID, object{"decision": decision})
	return r.api.Await(run.ID).Answer
}

func (r *rig) pending() []journal.Approval {
	return harness.Call[store.Page[journal.Approval]](r.api, "GET /api/approvals", nil).Items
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

// A site remembers what it was asked for.
type site struct {
	*http.ServeMux
	url, host string

	mu   sync.Mutex
	hits []string
}

// serve starts a site with pages, given as paths and HTML in turn. Any other path says "Hello".
func serve(t *testing.T, pages ...string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.hits = append(s.hits, r.URL.RequestURI())
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	s.url, s.host = server.URL, server.Listener.Addr().String()
	for s.give("/", "text/plain", "Hello"); len(pages) > 0; pages = pages[2:] {
		s.give(pages[0], "text/html; charset=utf-8", pages[1])
	}
	return s
}

func (s *site) give(path, contentType, body string) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	})
}

func (s *site) asked() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.hits, " ")
}

func (s *site) at(path string) object { return object{"url": s.url + path} }
