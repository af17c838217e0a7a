//go:build linux && amd64

package confinement

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

// script makes the call that the user's message names, and keeps its result.
func (m *machine) script(r *fakemodel.Request) fakemodel.Reply {
	for _, result := range r.Results() {
		m.results.Store(result.ID, result.Text)
	}
	id, _, _ := strings.Cut(r.LastUser(), "\n")
	if reply, ok := m.calls.Load(id); ok && r.Step() == 0 {
		return reply.(fakemodel.Reply)
	}
	return fakemodel.Say("ok")
}

// A session makes one call in each turn, and returns what the model is told.
type session struct {
	t  *testing.T
	m  *machine
	id string
}

func (m *machine) session(t *testing.T) session { return m.sessionIn(t, m.Dir) }

func (m *machine) sessionIn(t *testing.T, dir string) session {
	t.Helper()
	return session{t, m, harness.Call[object](m.server, "POST /api/sessions", object{"dir": dir})["id"].(string)}
}

type approval struct {
	ID      string
	Session string `json:"session_id"`
	Needs   json.RawMessage
}

// try makes a call. If that needs approval, it gives the decision, and returns what was asked for.
func (s session) try(decision, tool string, args object) (result string, asked *approval) {
	s.t.Helper()
	id, reply := "call_"+rand.Text(), fakemodel.Call(tool, args)
	reply.Calls[0].ID = id
	s.m.calls.Store(id, reply)
	wait := "GET /api/runs/" + s.m.server.Send(s.id, id) + "?wait=" + (5 * harness.Patience / 3).String()
	run := harness.Call[engine.Run](s.m.server, wait, nil)
	if run.Status == journal.Waiting {
		pending := harness.Call[struct{ Items []approval }](s.m.server, "GET /api/approvals", nil).Items
		asked = &pending[slices.IndexFunc(pending, func(a approval) bool { return a.Session == s.id })]
		if response := s.m.server.Do("POST /api/approvals/"+asked.ID, object{"decision": decision}); response.Status >= 300 {
			s.t.Fatalf("to answer %q gave %d %s", decision, response.Status, response.Body)
		}
		run = harness.Call[engine.Run](s.m.server, wait, nil)
	}
	text, told := s.m.results.Load(id)
	if run.Status != journal.Completed || !told {
		s.t.Fatalf("%s %v: the run is %s %s", tool, args, run.Status, run.Error)
	}
	return text.(string), asked
}

// call makes a call that must ask nothing.
func (s session) call(tool string, args object) string {
	s.t.Helper()
	result, asked := s.try("deny", tool, args)
	if asked != nil {
		s.t.Errorf("%s %v asked for %s", tool, args, asked.Needs)
	}
	return result
}

// decide makes a call that must ask.
func (s session) decide(decision, tool string, args object) string {
	s.t.Helper()
	result, asked := s.try(decision, tool, args)
	if asked == nil {
		s.t.Errorf("%s %v asked nothing, and gave:\n%s", tool, args, result)
	}
	return result
}

func (s session) bash(command string) string {
	s.t.Helper()
	return s.call("bash", object{"command": command})
}

// background starts a job that must ask nothing, and returns its id.
func (s session) background(command string) string {
	s.t.Helper()
	result := s.call("bash", object{"command": command, "background": true})
	match := regexp.MustCompile(`background job (\w+)`).FindStringSubmatch(result)
	if match == nil {
		s.t.Fatalf("no job started: %s", result)
	}
	return match[1]
}

// needing returns the arguments of a command that declares needs.
func needing(command string, needs ...string) object {
	return object{"command": command, "needs": needs}
}

func (s session) transcript() string {
	s.t.Helper()
	return s.m.server.Do("GET /api/sessions/"+s.id+"/transcript?limit=200", nil).Body
}
