//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/project"
	"keel/internal/store"
)

func titles(s *harness.Server, query string) (all []string) {
	for _, session := range harness.Call[store.Page[journal.Session]](s, "GET /api/sessions"+query, nil).Items {
		all = append(all, session.Title)
	}
	return all
}

func inputs(s *harness.Server, session string) (all []string) {
	for _, turn := range s.Turns(session) {
		all = append(all, turn.Input.Text)
	}
	return all
}

// holding echoes, but never finishes its reply to "hold".
func holding(r *fakemodel.Request) fakemodel.Reply {
	if words(r) == "hold" {
		return fakemodel.Reply{Hold: make(chan struct{})}
	}
	return echo(r)
}

func TestAForkCopiesEndedTurnsOnly(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, holding)
	s.Ask(session, "one")
	s.Ask(session, "two")
	s.Send(session, "hold")
	s.Send(session, "queued")
	fork := func(body any) string {
		return harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", body).ID
	}

	equal(t, "a whole fork", inputs(s, fork(nil)), []string{"one", "two"})
	early := fork(object{"turn": 1})
	ends(t, s.Ask(early, "other"), journal.Completed, "re: other")
	equal(t, "a fork at a turn", inputs(s, early), []string{"one", "other"})
	equal(t, "what its model reads", len(last(k.Model.Requests()).Messages), 3)
	equal(t, "the original", inputs(s, session), []string{"one", "two", "hold", "queued"})
	refused(t, s.Do("POST /api/sessions/"+session+"/fork", object{"turn": 3}), http.StatusConflict, "turn 3")
}

func TestRenameArchiveAndOrder(t *testing.T) {
	t.Parallel()
	k, s, first := serve(t, echo)
	second := s.Session()
	s.Ask(second, "  plan\nthe trip ")
	s.Ask(first, "你好")
	equal(t, "newest first", titles(s, ""), []string{"你好", "plan the trip"})

	odd := `'); DROP TABLE sessions; -- <b>"$1"</b>`
	s.Do("PATCH /api/sessions/"+second, object{"title": odd, "archived": true})
	refused(t, s.Do("PATCH /api/sessions/"+first, object{"title": "a\x1b[2Jb"}), http.StatusUnprocessableEntity, "one line")
	s.Kill()
	s = k.Serve()
	equal(t, "listed", titles(s, ""), []string{"你好"})
	equal(t, "archived", titles(s, "?archived=true"), []string{odd})
	s.Do("PATCH /api/sessions/"+second, object{"archived": false})
	equal(t, "brought back", titles(s, ""), []string{"你好", odd})
}

func TestDeleteEndsTheWorkAndSparesAFork(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	s := w.server
	saved := regexp.MustCompile(`/\S+\.txt`).FindString(w.bash("seq 100000"))
	fork := harness.Call[journal.Session](s, "POST /api/sessions/"+w.session+"/fork", nil).ID
	w.call("bash", object{"command": "sleep 304", "background": true})
	w.next <- bash("echo x > begun; sleep 304")
	run := s.Send(w.session, "go")
	awaitBegun(t, w.Keel)

	equal(t, "status", s.Do("DELETE /api/sessions/"+w.session, nil).Status, http.StatusNoContent)
	equal(t, "processes", harness.ProcessesIn(w.Dir, "304"), 0)
	for _, route := range []string{"GET /api/runs/" + run, "GET /api/sessions/" + w.session + "/transcript", "DELETE /api/sessions/" + w.session} {
		refused(t, s.Do(route, nil), http.StatusNotFound)
	}
	w.session = fork
	contains(t, "the fork's saved result", w.call("read", object{"path": saved, "offset": 50000, "limit": 1}), "50000")
	s.Do("DELETE /api/sessions/"+fork, nil)
	equal(t, "the saved result, once nothing refers to it", w.Read(saved), "")
}

func TestProjects(t *testing.T) {
	t.Parallel()
	k := harness.New(t, steps(bash("pwd"), say("ok")))
	s := k.Serve()
	alias := filepath.Join(k.User, "alias")
	if err := os.Symlink(k.Dir, alias); err != nil {
		t.Fatal(err)
	}
	p := harness.Call[project.Project](s, "POST /api/projects", object{"path": alias})
	equal(t, "the same directory again", harness.Call[project.Project](s, "POST /api/projects", object{"path": k.Dir + "/."}), p)
	refused(t, s.Do("POST /api/projects", object{"path": k.Dir + "/absent"}), http.StatusUnprocessableEntity, "does not exist")
	refused(t, s.Do("POST /api/projects", object{"path": k.Dir, "model": "garbage"}), http.StatusUnprocessableEntity, "provider/model")
	refused(t, s.Do("POST /api/sessions", object{"project_id": "absent"}), http.StatusNotFound, "absent")

	for dir, wanted := range map[string]object{k.Dir: {"project_id": p.ID, "title": "in"}, k.Home + "/workspace": {"title": "out"}} {
		s.Ask(harness.Call[journal.Session](s, "POST /api/sessions", wanted).ID, "go")
		contains(t, "where it works", last(k.Model.Requests()).Results()[0].Text, dir)
	}
	equal(t, "the project's sessions", titles(s, "?project_id="+p.ID), []string{"in", "Leader of work"})
	s.Do("DELETE /api/projects/"+p.ID, nil)
	equal(t, "projects", len(harness.Call[store.Page[project.Project]](s, "GET /api/projects", nil).Items), 0)
	equal(t, "sessions", len(titles(s, "")), 3)
}

func TestSlashCommands(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, holding)
	do := func(line string) command.Outcome {
		t.Helper()
		outcome := harness.Call[command.Outcome](s, "POST /api/sessions/"+session+"/commands", object{"line": line})
		if outcome.Session != "" {
			session = outcome.Session
		}
		return outcome
	}
	help := do("/help").Text
	for _, c := range harness.Call[store.Page[command.Command]](s, "GET /api/commands", nil).Items {
		contains(t, "help", help, "/"+c.Name, c.Help)
	}
	for line, cause := range map[string]string{"/nope": "/help", "/rename": "/rename TITLE", "/thinking lots": "levels", "/fork x": "number", "delete yes": "slash"} {
		refused(t, s.Do("POST /api/sessions/"+session+"/commands", object{"line": line}), http.StatusUnprocessableEntity, cause)
	}

	first := session
	equal(t, "thinking", do("/Thinking high").Text, "Thinking: high")
	equal(t, "model", do("/model").Text, "Model: fake/m")
	held := do("/queue hold").RunID
	k.AwaitRequests(1)
	equal(t, "steer", do("/steer quicker").RunID, held)
	queued := do("/queue next").RunID
	do("/stop")
	ends(t, s.Await(held), journal.Stopped, "")
	ends(t, s.Await(queued), journal.Completed, "re: next")
	ends(t, s.Await(last(s.Turns(session)).RunID), journal.Completed, "re: quicker")
	do("/rename 第一 one")
	contains(t, "status", do("/status").Text, "第一 one", k.Dir, "high", "Nothing is running")

	do("/fork 1")
	equal(t, "the fork", inputs(s, session), []string{"hold"})
	do("/delete")
	equal(t, "before the confirmation", len(titles(s, "")), 2)
	do("/delete yes")
	do("/archive")
	contains(t, "sessions", do("/sessions").Text, "* ", first+"  第一 one")
	do(fmt.Sprint("/resume ", first))
	equal(t, "resumed", session, first)
	do("/new")
	equal(t, "sessions", [][]string{titles(s, ""), titles(s, "?archived=true")}, [][]string{{"", "", "第一 one"}, {""}})
}
