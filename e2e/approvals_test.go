//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/transcript"
)

// obedient makes the calls that the user's message spells out, and then says
// what came of them. It keeps nothing, so it outlives a restart of Keel.
func obedient(r *fakemodel.Request) (reply fakemodel.Reply) {
	var calls [][2]any
	if json.Unmarshal([]byte(words(r)), &calls) != nil {
		return echo(r)
	}
	if r.Step() == 0 {
		for _, c := range calls {
			reply = reply.Call(c[0].(string), c[1])
		}
		return reply
	}
	for _, result := range r.Results() {
		reply.Text += result.Text + "\n"
	}
	return say(strings.TrimSpace(reply.Text))
}

// doing is the message for [obedient]: a tool's name and arguments, for each call.
func doing(pairs ...any) string {
	var calls [][]any
	for ; len(pairs) > 0; pairs = pairs[2:] {
		calls = append(calls, pairs[:2])
	}
	text, _ := json.Marshal(calls)
	return string(text)
}

func onHost(command string) string { return doing("bash", object{"command": command, "host": true}) }

func pending(s *harness.Server) []journal.Approval {
	return harness.Call[store.Page[journal.Approval]](s, "GET /api/approvals?limit=200", nil).Items
}

// waiting returns what a run waits for, and fails if it does anything else.
func waiting(t *testing.T, s *harness.Server, run string) journal.Approval {
	t.Helper()
	if got := s.Await(run); got.Status != journal.Waiting {
		t.Fatalf("the run did not wait: %+v", got)
	}
	for _, approval := range pending(s) {
		if approval.RunID == run {
			return approval
		}
	}
	t.Fatalf("run %s waits, and no approval is listed", run)
	return journal.Approval{}
}

// decide answers an approval, and returns its run once that rests again.
func decide(s *harness.Server, approval journal.Approval, decision string) engine.Run {
	harness.Call[object](s, "POST /api/approvals/"+approval.ID, object{"decision": decision})
	return s.Await(approval.RunID)
}

func goroutines(t *testing.T, s *harness.Server) int {
	harness.OneMachine(t)
	t.Helper()
	n, err := strconv.Atoi(regexp.MustCompile(`(?m)^go_goroutines (\d+)`).FindStringSubmatch(s.Do("GET /metrics", nil).Body)[1])
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestAYesThatLedToAnApprovalMayBeSentAgain(t *testing.T) {
	t.Parallel()
	s := harness.New(t, fakemodel.Steps(fakemodel.Call("bash", object{"command": "true", "host": true}))).Serve()
	route := "POST /api/sessions/" + harness.Call[journal.Session](s, "POST /api/sessions", object{}).ID + "/messages"
	yes := object{"text": "yes", "source": "web", "id": "first"}
	run := harness.Call[object](s, route, yes)["run_id"].(string)
	waiting(t, s, run)
	equal(t, "the run of the same message", harness.Call[object](s, route, yes)["run_id"].(string), run)
	equal(t, "the status of another", s.Do(route, object{"text": "yes", "source": "web"}).Status, http.StatusConflict)
}

// guarantee: approval-waits-for-days
func TestAnApprovalOutlivesAKillAndIsAnsweredFromTheCLI(t *testing.T) {
	t.Parallel()
	for _, restarted := range []bool{true, false} {
		k := harness.New(t, obedient)
		other := harness.Fake(t, fakemodel.Config{Script: obedient})
		k.Configure(harness.Provider("other", other))
		s := k.Serve()
		project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir, "model": "other/m"})["id"]
		session := harness.Call[journal.Session](s, "POST /api/sessions", object{"project_id": project}).ID
		approval := waiting(t, s, s.Send(session, onHost("pwd | tee -a ~/count")))
		equal(t, "what it shows", approval.Command, "pwd | tee -a ~/count")

		s.Kill()
		if restarted {
			s = k.Serve()
			equal(t, "after the restart", waiting(t, s, approval.RunID), approval)
		}
		dir := k.Dir
		k.Dir = t.TempDir()
		contains(t, "the list", k.Run("approvals").Stdout, approval.Code, "outside the sandbox", "│ pwd | tee -a ~/count")
		equal(t, "before the answer", k.Read(k.User+"/count"), "")

		exit := k.Run("approve", strings.ToUpper(approval.Code))
		equal(t, "the answer", exit.Stdout, dir+"\n")
		if again := k.Run("approve", approval.Code); exit.Code != 0 || again.Code != 1 || !strings.Contains(again.Stderr, "already decided: it was allowed") {
			t.Errorf("first %+v, and then %+v", exit, again)
		}
		equal(t, "what the command did", k.Read(k.User+"/count"), dir+"\n")
		equal(t, "requests to the project's model and the default", []int{len(other.Requests()), len(k.Model.Requests())}, []int{2, 0})
	}
}

// guarantee: approval-waits-for-days
func TestWaitingSessionsHoldNothing(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, obedient)
	const many = 100 // More than stay in memory.
	before := goroutines(t, s)
	for range many {
		s.Await(s.Send(s.Session(), doing("ask_user", object{"question": "Well?"})))
	}
	all, codes := pending(s), map[string]bool{}
	for _, approval := range all {
		codes[approval.Code] = journal.IsCode(approval.Code)
	}
	equal(t, "distinct codes", len(codes), many)
	if after := goroutines(t, s); after > before+many/5 {
		t.Errorf("%d goroutines became %d", before, after)
	}
	contains(t, "the metrics", s.Do("GET /metrics", nil).Body, "keel_sessions_running 0")
	harness.Call[object](s, "POST /api/approvals/"+all[0].Code, object{"answer": "Fine"})
	ends(t, s.Await(all[0].RunID), journal.Completed, "The user answered: Fine")
}

// guarantee: approval-matches-by-id
func TestAnAnswerAppliesToItsOwnRequestOnce(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	append1 := object{"command": "echo >>~/count", "host": true}
	first := waiting(t, s, s.Send(session, doing("bash", append1, "bash", append1)))
	bystander := waiting(t, s, s.Send(s.Session(), doing("bash", append1)))

	statuses := make([]int, 8)
	var clicks sync.WaitGroup
	for i := range statuses {
		clicks.Go(func() { statuses[i] = s.Do("POST /api/approvals/"+first.ID, object{"decision": "once"}).Status })
	}
	clicks.Wait()
	if all := fmt.Sprint(statuses); strings.Count(all, "200") != 1 || strings.Count(all, "409") != len(statuses)-1 {
		t.Errorf("a double click gave %s", all)
	}
	second := waiting(t, s, first.RunID)
	refused(t, s.Do("POST /api/approvals/"+first.Code, object{"decision": "deny"}), http.StatusConflict, "already decided")
	refused(t, s.Do("POST /api/sessions/"+session+"/commands", object{"line": "/approve " + first.Code}), http.StatusConflict, "already decided")
	refused(t, s.Do("POST /api/approvals/nothing", object{"decision": "once"}), http.StatusNotFound)
	refused(t, s.Do("POST /api/approvals/"+second.ID, object{"answer": "yes"}), http.StatusUnprocessableEntity, "takes a decision")
	equal(t, "what still waits", pending(s), []journal.Approval{bystander, second})
	equal(t, "runs of the command", k.Read(k.User+"/count"), "\n")

	// All that is listed can be answered, from any session, and is then no longer listed.
	for _, approval := range pending(s) {
		harness.Call[object](s, "POST /api/sessions/"+session+"/commands", object{"line": "/deny " + approval.Code + " Not today."})
		contains(t, "what the model is told", s.Await(approval.RunID).Answer, "denied", "Not today.")
	}
	gone := waiting(t, s, s.Send(session, doing("bash", append1)))
	s.Do("DELETE /api/sessions/"+session, nil)
	refused(t, s.Do("POST /api/approvals/"+gone.ID, object{"decision": "once"}), http.StatusNotFound)
	equal(t, "what waits in the end", len(pending(s)), 0)
	equal(t, "runs of the command in the end", k.Read(k.User+"/count"), "\n")
}

func TestAnApprovalIsBoundToWhatItShowed(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	file := k.User + "/docs/plan"
	k.Write(file, "one\ntwo\n")
	first := waiting(t, s, s.Send(session, doing("write", object{"path": "~/docs/plan", "content": "one\n2\n"})))
	contains(t, "the diff", first.Diff, " one\n-two\n+2\n")
	equal(t, "the needs", first.Needs, []permission.Target{permission.Write.Of(file)})

	k.Write(file, "one\ntwo\nthree\n")
	decide(s, first, "once")
	second := waiting(t, s, first.RunID)
	contains(t, "the diff after the user's own change", second.Diff+second.Note, "-three\n", "asked again")

	k.Write(k.User+"/docs/other", "one\ntwo\nthree\n")
	if os.Remove(file) != nil || os.Symlink("other", file) != nil {
		t.Fatal("cannot make the link")
	}
	decide(s, second, "once")
	third := waiting(t, s, first.RunID)
	equal(t, "the needs once it is a link", third.Needs, []permission.Target{permission.Write.Of(k.User + "/docs/other")})
	equal(t, "the file so far", k.Read(file), "one\ntwo\nthree\n")
	decide(s, third, "once")
	equal(t, "the file in the file API", s.Do("GET /api/sessions/"+session+"/file?path="+last(s.Turns(session)).Changes[0].Path, nil).Body, "one\n2\n")
}

// guarantee: waiting-stops-the-loop
func TestNothingMovesWhileACallWaits(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	k.Write("inside", "first")
	k.Write(k.User+"/docs/a", "second")
	k.Write(k.User+"/docs/b", "third")
	run := s.Send(session, doing("read", object{"path": "~/docs/a"}, "read", object{"path": "inside"}, "read", object{"path": "~/docs/b"},
		"write", object{"path": "later", "content": "x"}))
	approval := waiting(t, s, run)

	equal(t, "the run that a steer joins", s.Post(session, object{"text": "Be brief.", "mode": "steer"}), run)
	queued := s.Send(session, "next")
	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"thinking": "off"})
	s.Kill()
	s = k.Serve()
	ends(t, s.Await(run), journal.Waiting, "")
	equal(t, "the queued run", harness.Call[engine.Run](s, "GET /api/runs/"+queued+"?wait=200ms", nil).Status, journal.Queued)
	equal(t, "requests", len(k.Model.Requests()), 1)
	equal(t, "the later call's file", k.Read("later"), "")
	turn := s.Turns(session)[0]
	var statuses []transcript.CallStatus
	for _, c := range calls(turn) {
		statuses = append(statuses, c.Status)
	}
	equal(t, "the calls", fmt.Sprint(turn.Status, " ", turn.Wait.Code, statuses), "waiting "+approval.Code+"[waiting done pending pending]")

	ends(t, decide(s, approval, "session"), journal.Completed, "re: Be brief.") // The grant covered the other read.
	equal(t, "the results", len(k.Model.Requests()[1].Results()), 4)
	ends(t, s.Await(queued), journal.Completed, "re: next")
}

// guarantee: stop-expires-approval
func TestEveryWayOutOfAWaitIsSeenByBoth(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	touch := onHost("touch ~/ran")
	closed := func(approval journal.Approval, how string) {
		t.Helper()
		refused(t, s.Do("POST /api/approvals/"+approval.ID, object{"decision": "once"}), http.StatusConflict, how)
		turn := last(s.Turns(approval.SessionID))
		if c := last(calls(turn)); c.Status != transcript.CallFailed || turn.Wait != nil || len(pending(s)) > 0 {
			t.Errorf("once %s: %+v in %+v", how, c, turn)
		}
	}

	denied := waiting(t, s, s.Send(session, touch))
	contains(t, "the model", decide(s, denied, "deny").Answer, "The user denied this call")
	equal(t, "the user", last(calls(last(s.Turns(session)))).Verdict, "Denied.")
	closed(denied, "denied")

	stopped := waiting(t, s, s.Send(session, doing("bash", object{"command": "echo >begun; sleep 601", "background": true}, "bash", object{"command": "touch ~/ran", "host": true})))
	awaitBegun(t, k)
	ends(t, harness.Call[engine.Run](s, "POST /api/runs/"+stopped.RunID+"/stop", nil), journal.Stopped, "")
	closed(stopped, "stopped")
	harness.Eventually(t, "the job of the stopped run has ended", func() bool { return harness.ProcessesIn(k.Dir, "601") == 0 })
	s.Ask(session, "and now?")
	contains(t, "the model", string(last(k.Model.Requests()).Body), "stopped while this waited")

	failed := decide(s, waiting(t, s, s.Send(session, onHost("echo broken; exit 3"))), "once")
	ends(t, failed, journal.Completed, "broken\n[Exit code 3.]")

	s.Kill()
	k.Configure("[permissions]\nexpire_after = \"1s\"")
	s = k.Serve()
	events := follow(t, s, session, 0)
	run := s.Send(session, touch)
	wait := last(events.until(func(u transcript.Update) bool { return u.RunID == run && u.Wait != nil })).Wait
	harness.Eventually(t, "it has expired", func() bool { return s.Await(run).Status != journal.Waiting })
	contains(t, "the model", s.Await(run).Answer, "expired")
	contains(t, "the user", last(calls(last(s.Turns(session)))).Verdict, "expired")
	closed(journal.Approval{Wait: *wait, SessionID: session}, "expired")
	if _, err := os.Stat(filepath.Join(k.User, "ran")); err == nil {
		t.Error("the command ran")
	}
}

func TestQuestions(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	one := object{"question": "Which?", "options": []string{"Tea", "Coffee", "1"}}
	several := object{"question": "Which?", "options": []string{"Tea", "Coffee", "Milk"}, "multiple": true}
	for _, c := range []struct {
		question, response object
		want               string
	}{
		{one, object{"answer": "2"}, "The user answered: Coffee"},
		{one, object{"answer": "1"}, "The user answered: 1"},
		{one, object{"answer": "2 cups of water"}, "The user answered: 2 cups of water"},
		{one, object{"choices": []string{"Tea"}, "answer": "green"}, "The user answered: Tea\ngreen"},
		{several, object{"answer": "1，3"}, "The user answered: Tea\nMilk"},
		{several, object{"decision": "deny"}, "The user declined to answer."},
	} {
		question := waiting(t, s, s.Send(session, doing("ask_user", c.question)))
		equal(t, "the options", question.Question.Options, c.question["options"].([]string))
		harness.Call[object](s, "POST /api/approvals/"+question.ID, c.response)
		ends(t, s.Await(question.RunID), journal.Completed, c.want)
	}

	question := waiting(t, s, s.Send(session, doing("ask_user", one)))
	for want, response := range map[string]object{
		"only one": {"answer": "2 3"}, "not one of the options": {"choices": []string{"Beer"}}, "takes an answer": {"decision": "once"},
	} {
		refused(t, s.Do("POST /api/approvals/"+question.ID, response), http.StatusUnprocessableEntity, want)
	}
	refused(t, s.Do("POST /api/approvals/"+question.ID, object{"answer": strings.Repeat("x", 17<<10)}), http.StatusRequestEntityTooLarge, "16 KB")
	s.Kill()
	equal(t, "the CLI", k.Run("answer", question.Code, "just", "water").Stdout, "The user answered: just water\n")
}

func TestWithNobodyToAskACallIsRefused(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	exit := k.Run("ask", doing("bash", object{"command": "touch ~/ran", "host": true}, "ask_user", object{"question": "Sure?"}))
	contains(t, "the answer", exit.Stdout, "nobody is there to ask", "Nobody is there to answer")
	contains(t, "stderr", exit.Stderr, `Refused, since nobody could be asked to approve ["host:touch ~/ran"]`)

	s := k.Serve()
	completion := s.Do("POST /v1/chat/completions", object{"model": "keel", "messages": []object{{"role": "user", "content": onHost("touch ~/ran")}}})
	contains(t, "/v1", completion.Body, "nobody is there to ask")
	equal(t, "what waits", len(pending(s)), 0)

	session := s.Session()
	approval := waiting(t, s, s.Send(session, onHost("touch ~/ran")))
	if exit := k.Run("ask", "--session", session, "hello"); exit.Code != 1 || !strings.Contains(exit.Stderr, "keel approve "+approval.Code) {
		t.Errorf("asking behind a wait: %+v", exit)
	}
	if _, err := os.Stat(k.User + "/ran"); err == nil {
		t.Error("the command ran")
	}
}
