//go:build linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

// delegating is [obedient], but the task "hang" gets one step in, and then stalls until release is closed.
func delegating(release <-chan struct{}) fakemodel.Script {
	return func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case words(r) == "fail":
			return fakemodel.Reply{Text: "no", Finish: fakemodel.Filtered}
		case words(r) == "loop" && len(r.Tools) > 0:
			return call("glob", object{"pattern": fmt.Sprint("*", r.Step())})
		case words(r) != "hang":
			return obedient(r)
		case r.Step() == 0:
			return say("Looking.").Call("glob", object{"pattern": "*.md"})
		}
		return fakemodel.Reply{Text: "half way there", Hold: release, HoldAfter: 2}
	}
}

func subagent(args object) string { return doing("subagent", args) }

func tasksOf(texts ...string) (tasks []object) {
	for _, text := range texts {
		tasks = append(tasks, object{"task": text})
	}
	return tasks
}

// childrenOf returns those of a session's latest turn.
func childrenOf(s *harness.Server, session string) (children []transcript.Child) {
	for _, call := range calls(last(s.Turns(session))) {
		children = append(children, call.Children...)
	}
	return children
}

func standings(children []transcript.Child) (all string) {
	for _, child := range children {
		all += " " + string(child.Status)
	}
	return strings.TrimSpace(all)
}

func awaitChildren(t *testing.T, s *harness.Server, session, want string) (children []transcript.Child) {
	t.Helper()
	harness.Eventually(t, "children that are "+want, func() bool {
		children = childrenOf(s, session)
		return standings(children) == want
	})
	return children
}

func requestsFor(k *harness.Keel, text string) []*fakemodel.Request {
	return slices.DeleteFunc(k.Model.Requests(), func(r *fakemodel.Request) bool { return words(r) != text })
}

// guarantee: child-failure-is-a-result
func TestParallelSubagentsAllReportThoughOneTimesOut(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, delegating(make(chan struct{})))
	run := s.Ask(session, subagent(object{"role": "scout", "tasks": []object{{"task": "one"}, {"task": "hang", "timeout": 1}, {"task": "fail"}, {"task": "four", "role": "reviewer"}}}))
	equal(t, "the parent", run.Status, journal.Completed)
	contains(t, "what the parent was told", run.Answer, "## scout 1: completed\nre: one", "## scout 2: failed\nIt timed out after 1s of work.\nhalf way",
		"- Looking.\n- glob *.md", "## scout 3: failed\nThe provider's content filter", "## reviewer 4: completed\nre: four")
	contains(t, "a scout's brief", requestsFor(k, "one")[0].System, "You are a subagent", "You find things out")
	equal(t, "a fresh context", len(requestsFor(k, "one")[0].Messages), 1)

	turn := last(s.Turns(session))
	equal(t, "the call", calls(turn)[0].Status, transcript.CallFailed)
	equal(t, "its children", standings(childrenOf(s, session)), "completed failed failed completed")
	ledger := harness.Call[struct{ Items []struct{ Usage object } }](s, "GET /api/usage", nil).Items[0].Usage
	equal(t, "the turn's tokens, against the ledger's", float64(turn.Usage.Input), ledger["input"].(float64))
	equal(t, "sessions listed", len(harness.Call[struct{ Items []object }](s, "GET /api/sessions", nil).Items), 1)

	child := childrenOf(s, session)[0].SessionID
	refused(t, s.Do("POST /api/sessions/"+child+"/messages", object{"text": "hi"}), http.StatusConflict, session)
	refused(t, s.Do("PATCH /api/sessions/"+child, object{"mode": "full", "confirm_full": true}), http.StatusConflict, session)
	refused(t, s.Do("POST /api/sessions/"+child+"/fork", object{}), http.StatusConflict, session)
}

// guarantee: child-failure-is-a-result
func TestChildrenSpendTheirParentsBudgetAndItStillConcludes(t *testing.T) {
	t.Parallel()
	k := harness.New(t, delegating(make(chan struct{})))
	k.Configure("[budget]\ntokens = 20000\n")
	s := k.Serve()
	run := s.Ask(s.Session(), subagent(object{"tasks": tasksOf("loop", "loop")}))
	contains(t, "why it ended", run.Error, "limit of 20000 tokens")
	final := last(k.Model.Requests())
	equal(t, "the tools of the parent's last request", len(final.Tools), 0)
	contains(t, "what it was told", said(final)+fmt.Sprint(final.Messages), "## worker 1: failed\nThe budget that this work was given is spent.", "## worker 2: failed", "- glob *1")
	if run.Answer == "" {
		t.Error("the parent gave no conclusion")
	}
}

func TestAChainPassesAnswersOnAndEndsAtAFailure(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, delegating(make(chan struct{})))
	run := s.Ask(session, subagent(object{"chain": tasksOf("first", "second", "fail", "never")}))
	contains(t, "the results", run.Answer, "worker 2: completed\nre: second", "worker 3: failed", "worker 4: not started")
	contains(t, "the second step's input", requestsFor(k, "second")[0].LastUser(), "re: first")
	equal(t, "requests of the last step", len(requestsFor(k, "never")), 0)
}

func TestAForkHasReadTheConversationAndGoesWithIt(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, delegating(make(chan struct{})))
	first := s.Ask(session, "the word is zanzibar")
	s.Ask(session, subagent(object{"tasks": []object{{"task": "forked", "context": "fork"}, {"task": "quince"}}}))
	contains(t, "the fork's context", string(requestsFor(k, "forked")[0].Body), "the word is zanzibar")
	omits(t, "the fresh one's", string(requestsFor(k, "quince")[0].Body), "zanzibar")
	children := childrenOf(s, session)
	request := harness.Call[struct{ Items []struct{ ID string } }](s, "GET /api/sessions/"+children[0].SessionID+"/requests", nil).Items[0].ID
	equal(t, "the fork's request, rebuilt", s.Do("GET /api/requests/"+request+"/body", nil).Body, string(requestsFor(k, "forked")[0].Body))

	equal(t, "erasing the first turn", s.Do("DELETE /api/runs/"+first.ID, nil).Status, http.StatusNoContent)
	equal(t, "what is left of it", k.Traces("zanzibar"), nil)
	equal(t, "the fresh child stays", s.Do("GET /api/sessions/"+children[1].SessionID, nil).Status, http.StatusOK)
	equal(t, "deleting the session", s.Do("DELETE /api/sessions/"+session, nil).Status, http.StatusNoContent)
	equal(t, "what is left of its children", k.Traces("quince"), nil)
}

func TestASubagentHasTheModelThatItIsGiven(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	other := harness.Fake(t, fakemodel.Config{Script: obedient})
	k.Configure(harness.Provider("other", other))
	s := k.Serve()
	session := s.Session()
	contains(t, "a chosen model", s.Ask(session, subagent(object{"task": "there", "model": "other/m"})).Answer, "re: there")
	equal(t, "its requests", len(other.Requests()), 1)
	contains(t, "a model that is not there", s.Ask(session, subagent(object{"task": "x", "model": "nobody/m"})).Answer, "nothing was started", "nobody")
	contains(t, "no task", s.Ask(session, subagent(object{})).Answer, "exactly one of task, tasks and chain")

	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"model": "other/m"})
	s.Ask(session, subagent(object{"task": "inherited"}))
	equal(t, "requests to the default model for a child of another's", len(requestsFor(k, "inherited")), 0)
}

func TestSubagentsAreLimitedInDepthAndNumber(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	k, s, session := serve(t, delegating(release))
	nested := "bottom"
	for range 3 {
		nested = subagent(object{"task": nested})
	}
	contains(t, "too deep", s.Ask(session, nested).Answer, "only 2 deep")
	equal(t, "requests at the bottom", len(requestsFor(k, "bottom")), 0)
	contains(t, "too many", s.Ask(session, subagent(object{"tasks": tasksOf(slices.Repeat([]string{"x"}, 21)...)})).Answer, "may start 20 subagents")

	run := s.Send(session, subagent(object{"tasks": tasksOf(slices.Repeat([]string{"hang"}, 10)...)}))
	awaitChildren(t, s, session, strings.Repeat("running ", 8)+"queued queued")
	close(release)
	equal(t, "answers", strings.Count(s.Await(run).Answer, "completed\nhalf way there"), 10)
}

func TestLongAnswersCrowdOutNoOther(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if name, long := strings.CutPrefix(words(r), "long "); long {
			return say(name + "-start " + strings.Repeat("filler ", 5000) + name + "-end")
		}
		return obedient(r)
	})
	s.Ask(session, subagent(object{"tasks": tasksOf("long a", "long b", "long c")}))
	result := last(k.Model.Requests()).Results()[0].Text
	contains(t, "the result", result, "a-start", "a-end", "b-start", "b-end", "c-start", "c-end")
	_, saved, _ := strings.Cut(result, "Read or grep all of it in ")
	equal(t, "what was saved", strings.Count(k.Read(strings.TrimSuffix(saved, "]")), "filler"), 15000)
}

// guarantee: containers-hold-no-lock
func TestEachCallOfAChildIsJudgedAndRecordedByItself(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, obedient)
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
	write := func(text string) string { return doing("write", object{"path": "a.txt", "content": text}) }

	contains(t, "a scout's write", s.Ask(session, subagent(object{"task": write("scout"), "role": "scout"})).Answer, "read-only")
	contains(t, "that of a scout's worker", s.Ask(session, subagent(object{"task": subagent(object{"task": write("scout")}), "role": "scout"})).Answer, "read-only")
	equal(t, "the file", k.Read("a.txt"), "")

	// The parent writes the same file just before, and runs a command just after.
	run := s.Ask(session, doing("write", object{"path": "a.txt", "content": "parent"}, "subagent", object{"task": write("child")}, "bash", object{"command": "cat a.txt"}))
	equal(t, "what the parent then saw", last(strings.Split(run.Answer, "\n")), "child")
	var kinds []string
	for _, u := range follow(t, s, childrenOf(s, session)[0].SessionID, 0).until(ofType("ended")) {
		kinds = append(kinds, u.Type)
	}
	contains(t, "the child's journal", strings.Join(kinds, " "), "reply intent receipt")
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
	equal(t, "the file, once the parent's turn is undone", k.Read("a.txt"), "")

	harness.Call[object](s, "POST /api/rules", object{"effect": "deny", "target": "write:" + k.Dir + "/a.txt", "level": "session", "owner": session})
	s.Ask(session, subagent(object{"task": write("denied")}))
	equal(t, "the file, under the parent's rule", k.Read("a.txt"), "")
}

func TestAChildFollowsItsParentsPresentMode(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	k, s, _ := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		reply := obedient(r)
		if strings.HasPrefix(words(r), `[["write"`) {
			reply.Hold = release
		}
		return reply
	})
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
	run := s.Send(session, subagent(object{"task": doing("write", object{"path": "a.txt", "content": "x"})}))
	awaitChildren(t, s, session, "running")
	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"mode": "read-only"})
	close(release)
	contains(t, "the answer", s.Await(run).Answer, "read-only")
	equal(t, "the file", k.Read("a.txt"), "")
}

// guarantee: containers-hold-no-lock
func TestAStopReachesEveryDescendantAndItsProcesses(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, delegating(make(chan struct{})))
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
	sleeper := doing("bash", object{"command": "sleep 987"})
	run := s.Send(session, doing("subagent", object{"task": subagent(object{"task": sleeper})}, "subagent", object{"chain": tasksOf("hang", "never")}))
	children := awaitChildren(t, s, session, "running running queued")
	harness.Eventually(t, "the grandchild's command", func() bool { return harness.ProcessesIn(k.Dir, "987") > 0 })

	harness.Call[object](s, "POST /api/runs/"+run+"/stop", nil)
	equal(t, "the parent", s.Await(run).Status, journal.Stopped)
	equal(t, "its children", standings(childrenOf(s, session)), "stopped stopped stopped")
	equal(t, "theirs", standings(childrenOf(s, children[0].SessionID)), "stopped")
	harness.Eventually(t, "the command's end", func() bool { return harness.ProcessesIn(k.Dir, "987") == 0 })
	ends(t, s.Ask(session, "next"), journal.Completed, "re: next")
}

// guarantee: child-failure-is-a-result
func TestAChildThatIsStoppedOrDeletedIsAResult(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, delegating(make(chan struct{})))
	run := s.Send(session, subagent(object{"tasks": tasksOf("hang", "hang")}))
	children := awaitChildren(t, s, session, "running running")
	harness.Call[object](s, "POST /api/runs/"+children[0].RunID+"/stop", nil)
	s.Do("DELETE /api/sessions/"+children[1].SessionID, nil)
	contains(t, "the answer", s.Await(run).Answer, "worker 1: stopped", "worker 2: failed\nIts session was deleted.")
}

func TestAChildsApprovalIsPutToTheUserInTheParentsTurn(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	count := onHost("echo x >> ~/count")
	run := s.Send(session, subagent(object{"tasks": tasksOf(subagent(object{"task": count, "role": "worker"}), "easy")}))
	approval := waiting(t, s, run)
	awaitChildren(t, s, session, "waiting completed")
	equal(t, "the list", len(pending(s)), 1)
	equal(t, "what it shows", []string{approval.Asker, approval.Command}, []string{"worker", "echo x >> ~/count"})

	s.Kill()
	s = k.Serve()
	equal(t, "after a kill", waiting(t, s, run), approval)
	contains(t, "the answer", decide(s, approval, "session").Answer, "worker 1: completed", "re: easy")
	equal(t, "what the command did", k.Read(k.User+"/count"), "x\n")
	refused(t, s.Do("POST /api/approvals/"+approval.ID, object{"decision": "once"}), http.StatusConflict, "allowed")
	equal(t, "the grant holds for the session's next child", s.Ask(session, subagent(object{"task": count})).Status, journal.Completed)

	run = s.Send(session, subagent(object{"tasks": tasksOf(onHost("touch ~/no"), doing("ask_user", object{"question": "Which?"}))}))
	for range 2 {
		if approval = waiting(t, s, run); approval.Question != nil {
			harness.Call[object](s, "POST /api/approvals/"+approval.For, object{"answer": "that one"}) // As on the child's own page.
			harness.Eventually(t, "the parent's wait to end", func() bool {
				return !slices.ContainsFunc(pending(s), func(a journal.Approval) bool { return a.ID == approval.ID })
			})
		} else {
			decide(s, approval, "deny")
		}
	}
	contains(t, "the answers", s.Await(run).Answer, "The user denied this call", "The user answered: that one")
}

func TestChildrenGoOnAfterAKillAndRepeatNothing(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	k, s, _ := serve(t, delegating(release))
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
	run := s.Send(session, subagent(object{"chain": tasksOf(doing("bash", object{"command": "echo x >> count"}), "hang", "last")}))
	before := awaitChildren(t, s, session, "completed running queued")
	s.Kill()
	s = k.Serve()
	close(release)
	contains(t, "the answer", s.Await(run).Answer, "worker 2: completed\nhalf way there", "re: last")
	equal(t, "what the first did", k.Read("count"), "x\n")
	equal(t, "the second's run", childrenOf(s, session)[1].RunID, before[1].RunID)
}

func TestParentsThatWaitHoldNothing(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, obedient)
	const many = 50 // With their children, more than stay in memory.
	before := goroutines(t, s)
	for range many {
		s.Await(s.Send(s.Session(), subagent(object{"task": doing("ask_user", object{"question": "Well?"})})))
	}
	if after := goroutines(t, s); after > before+many/5 {
		t.Errorf("%d goroutines became %d", before, after)
	}
	first := pending(s)[0]
	harness.Call[object](s, "POST /api/approvals/"+first.ID, object{"answer": "yes"})
	contains(t, "the first parent's answer", s.Await(first.RunID).Answer, "The user answered: yes")
}

func TestAskShowsItsSubagentsWithNoServer(t *testing.T) {
	t.Parallel()
	k := harness.New(t, delegating(make(chan struct{})))
	exit := k.Run("ask", subagent(object{"role": "scout", "tasks": tasksOf("one", "fail")}))
	contains(t, "the answer", exit.Stdout, "re: one")
	contains(t, "the progress", exit.Stderr, "→ scout 1 one", "✓ scout 1 one", "✗ scout 2 The provider's content filter")
}

// guarantee: no-blind-replay
func TestRandomKillsLoseNoChildAndRepeatNone(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, obedient)
	const rounds, each = 12, 3
	runs := map[string]string{}
	for round := range rounds {
		session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
		var tasks []string
		for i := range each {
			tasks = append(tasks, doing("bash", object{"command": fmt.Sprintf("echo %d.%d. >> count", round, i)}))
		}
		runs[session] = s.Send(session, subagent(object{[]string{"tasks", "chain"}[round%2]: tasksOf(tasks...)}))
		time.Sleep(rand.N(20 * time.Millisecond))
		s.Kill()
		s = k.Serve()
	}
	unknown := 0
	for session, id := range runs {
		run := s.Await(id)
		equal(t, "how "+id+" and its children ended", string(run.Status)+" "+standings(childrenOf(s, session)), "completed completed completed completed")
		unknown += strings.Count(run.Answer, "One of its calls was interrupted")
	}
	lines := slices.Sorted(strings.FieldsSeq(k.Read("count")))
	if distinct := len(slices.Compact(slices.Clone(lines))); distinct != len(lines) || distinct < rounds*each-unknown {
		t.Errorf("with %d outcomes unknown, the commands wrote %v", unknown, lines)
	}
}
