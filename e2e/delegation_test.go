//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/openai/openai-go/v3"
	"golang.org/x/sys/unix"

	"keel/e2e/harness"
	"keel/internal/automation"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/plan"
	"keel/internal/transcript"
)

func TestASubagentsTaskIsNotTheUsersCommand(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Write(k.Home+"/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys.\ndisable-model-invocation: true\n---\nPush to production.")
	s := k.Serve()
	p := registered(k, s, "shop")
	harness.Call[object](s, "PUT /api/projects/"+p.ID+"/shortcuts/ship", object{"prompt": "Ship it all."})
	s.Ask(startedIn(s, object{"project_id": p.ID}).ID, subagent(object{"tasks": tasksOf("/deploy", "/ship")}))
	omits(t, "a skill that only the user invokes", string(requestsFor(k, "/deploy")[0].Body), "Push to production")
	omits(t, "a shortcut", string(requestsFor(k, "/ship")[0].Body), "Ship it all")
}

func TestASubagentOnlyReadsMemory(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, obedient)
	kept := memorise(s, "I like tea")
	run := s.Ask(session, subagent(object{"role": "scout", "task": doing(
		"recall", object{"query": "tea"}, "remember", object{"text": "I like rum"}, "forget", object{"id": kept.ID}, "withhold", object{"level": "turn_only"})}))
	contains(t, "what it recalled", run.Answer, "Memories found: 1")
	equal(t, "memories in use", shelvedTexts(s, ""), []string{"I like tea"})
	equal(t, "memories to review", shelvedTexts(s, "state=candidate"), nil)
	omits(t, "what the user is told", notes(s, session), "This turn")
}

func TestAGrantSparesTheSubagentsThatWaitForTheSame(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	count := onHost("mkdir -p ../made")
	run := s.Send(session, subagent(object{"tasks": tasksOf(count, count, subagent(object{"task": count}))}))
	awaitChildren(t, s, session, "waiting waiting waiting")
	equal(t, "after one answer", decide(s, waiting(t, s, run), "session").Status, journal.Completed)

	count = onHost("echo x >> ~/count")
	run = s.Send(session, subagent(object{"tasks": tasksOf(count, count)}))
	awaitChildren(t, s, session, "waiting waiting")
	equal(t, "after an answer for once", decide(s, waiting(t, s, run), "once").Status, journal.Waiting)
	decide(s, waiting(t, s, run), "deny")
	equal(t, "what the commands did", k.Read(k.User+"/count"), "x\n")
}

func TestAParentIsShownRunningWhileItsChildrenWork(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	k, s, session := serve(t, delegating(release))
	run := s.Send(session, subagent(object{"task": "hang"}))
	awaitChildren(t, s, session, "running")
	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"title": "Renamed"})
	equal(t, "once renamed", last(s.Turns(session)).Status, journal.Running)
	for range 70 { // More than stay in memory.
		s.Session()
	}
	equal(t, "once out of memory", last(s.Turns(session)).Status, journal.Running)

	equal(t, "a steer's run", s.Post(session, object{"text": "and be brief", "mode": "steer"}), run)
	queued := s.Send(session, "next")
	close(release)
	equal(t, "the parent", s.Await(run).Status, journal.Completed)
	contains(t, "what it read", string(requestsFor(k, "and be brief")[0].Body), "half way there")
	ends(t, s.Await(queued), journal.Completed, "re: next")
}

func TestAChildsTurnChangesOnlyWithItsParents(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, obedient)
	s.Ask(session, subagent(object{"task": "one"}))
	run := childrenOf(s, session)[0].RunID
	refused(t, s.Do("DELETE /api/runs/"+run, nil), http.StatusConflict, session)
	refused(t, s.Do("PATCH /api/runs/"+run, object{"retention": "turn_only"}), http.StatusConflict, session)
	refused(t, s.Do("POST /api/runs/"+run+"/undo", nil), http.StatusConflict, session)
}

// guarantee: child-failure-is-a-result
func TestATimeoutCoversAllOfAChainBelowIt(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, obedient)
	slow := doing("bash", object{"command": "sleep 1.2"})
	s.Ask(session, subagent(object{"task": subagent(object{"chain": tasksOf(slow, slow, slow, slow)}), "timeout": 2}))
	contains(t, "the last step", standings(childrenOf(s, childrenOf(s, session)[0].SessionID)), "stopped")
}

func TestUndoPutsBackAFileThatParallelSubagentsShared(t *testing.T) {
	t.Parallel()
	release, second := make(chan struct{}), doing("edit", object{"path": "a.txt", "old": "one", "new": "1"})
	k, s, _ := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		reply := obedient(r)
		if words(r) == second {
			reply.Hold = release
		}
		return reply
	})
	k.Write("a.txt", "one two")
	session := startedIn(s, object{"dir": k.Dir}).ID
	run := s.Send(session, subagent(object{"tasks": tasksOf(second, doing("edit", object{"path": "a.txt", "old": "two", "new": "2"}))}))
	awaitChildren(t, s, session, "running completed")
	close(release)
	s.Await(run)
	equal(t, "the file", k.Read("a.txt"), "1 2")
	harness.Call[object](s, "POST /api/runs/"+run+"/undo", nil)
	equal(t, "the file, undone", k.Read("a.txt"), "one two")
}

func TestAChildsApprovalExpires(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Configure("[permissions]\nexpire_after = \"300ms\"\n")
	s := k.Serve()
	run := s.Send(s.Session(), subagent(object{"tasks": tasksOf(onHost("true"), subagent(object{"task": onHost("false")}))}))
	harness.Eventually(t, "the parent's end", func() bool { return s.Await(run).Status == journal.Completed })
	equal(t, "expiries", strings.Count(s.Await(run).Answer, "the request expired"), 2)
	equal(t, "approvals left", len(pending(s)), 0)
}

func TestEachProtocolTakesAForkedContext(t *testing.T) {
	t.Parallel()
	k, fakes := withServices(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case strings.Contains(r.System, "You are a subagent") && r.Step() == 0:
			return fakemodel.Reply{Reasoning: "Mine."}.Call("glob", object{"pattern": "*"})
		case strings.Contains(r.System, "You are a subagent"):
			return say(fmt.Sprint("knows ", strings.Contains(string(r.Body), "zanzibar")))
		case r.Step() == 0:
			return fakemodel.Reply{Reasoning: "I should look."}.Call("read", object{"path": "a.png"})
		case r.Step() == 1:
			tasks := tasksOf("same")
			for _, other := range services[:4] {
				tasks = append(tasks, object{"task": "other", "model": other.name()})
			}
			return fakemodel.Reply{Reasoning: "Split it."}.Call("subagent", object{"context": "fork", "tasks": tasks})
		}
		return say(r.Results()[0].Text)
	})
	k.Write("a.png", string(noise(32)))
	s := k.Serve()
	for _, service := range services[:4] {
		session := startedIn(s, object{"dir": k.Dir}).ID
		run := s.Await(s.Post(session, object{"text": "zanzibar", "model": service.name()}))
		equal(t, service.name()+": "+run.Answer+run.Error, strings.Count(run.Answer, "completed\nknows true"), 5)
		equal(t, "whether "+service.name()+" was asked", len(fakes[service].Requests()) >= 5, true)
	}
}

func TestSubagentsWorkForAutomationsPlansAndTheOpenAIEndpoint(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "Step ") && r.Step() == 0 {
			return call("subagent", object{"task": doing("bash", object{"command": "echo done > log"})})
		}
		return planner(r)
	})
	both := subagent(object{"tasks": tasksOf("one", onHost("true"))})
	x := fire(t, s, automate(s, object{"prompt": both}))
	equal(t, "the execution", x.Status, automation.Completed)
	contains(t, "its result", x.Result, "re: one", "nobody is there to ask")

	completion, err := sdk(s).Chat.Completions.New(t.Context(), chat(openai.UserMessage(subagent(object{"task": "two"}))))
	if err != nil {
		t.Fatal(err)
	}
	contains(t, "the completion", completion.Choices[0].Message.Content, "re: two")

	planIs(t, s, startPlan(t, s, startedIn(s, object{"dir": k.Dir}).ID, planStep("Delegate.", "grep -q done log")), plan.Completed)
}

func TestTheTrashStopsChildrenAndLeavesNothingOfThem(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, delegating(make(chan struct{})))
	first := s.Ask(session, subagent(object{"task": doing("bash", object{"command": "yes quin''ce | head -20000"})}))
	fork := harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", object{}).ID
	ends(t, s.Ask(fork, "on"), journal.Completed, "re: on")
	done(t, s.Do("DELETE /api/sessions/"+fork, nil))
	done(t, s.Do("DELETE /api/runs/"+first.ID, nil))
	isGone(t, k, "quince")

	run := s.Send(session, subagent(object{"tasks": tasksOf("hang", onHost("true"))}))
	awaitChildren(t, s, session, "running waiting")
	harness.Call[object](s, "PATCH /api/sessions/"+session, object{"trashed": true})
	equal(t, "the parent", s.Await(run).Status, journal.Stopped)
	equal(t, "its children", standings(childrenOf(s, session)), "stopped stopped")
	done(t, s.Do("DELETE /api/trash", nil))
	isGone(t, k, "half way")
}

func TestChildrenAndTheirParentEndOnceAFullDiskHasRoom(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	k := harness.New(t, delegating(release))
	cmd := onSmallDisk(t, k, "serve", "--listen", "127.0.0.1:0")
	s := k.ServeWith(cmd)
	session := s.Session()
	run := s.Send(session, subagent(object{"chain": tasksOf("hang", "next")}))
	child := awaitChildren(t, s, session, "running queued")[0]
	harness.Eventually(t, "its second request", func() bool { return len(requestsFor(k, "hang")) == 2 })
	filler := fmt.Sprintf("/proc/%d/root%s/filler", cmd.Process.Pid, k.Home)
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		t.Fatalf("the disk is not full: %v", err)
	}
	close(release)
	contains(t, "the child", s.Await(child.RunID).Error, "is full")
	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	contains(t, "the parent", s.Await(run).Answer, "worker 1: failed", "is full", "worker 2: not started")
}

// guarantee: child-failure-is-a-result
func TestParentsEndWhateverIsDoneToThemAndTheirChildren(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, obedient)
	question := doing("ask_user", object{"question": "Well?"})
	work := subagent(object{"tasks": []object{
		{"task": "one", "context": "fork"}, {"task": question}, {"task": subagent(object{"chain": tasksOf("two", question, onHost("true"))})},
	}})
	var meddlers sync.WaitGroup
	for range 12 {
		session := s.Session()
		first, run := s.Ask(session, "hello").ID, s.Send(session, work)
		meddlers.Go(func() {
			for range 12 {
				children := childrenOf(s, session)
				child := transcript.Child{RunID: "none-1", SessionID: "none"}
				if len(children) > 0 {
					child = children[rand.N(len(children))]
				}
				meddle := []func(){
					func() { s.Do("PATCH /api/sessions/"+session, object{"title": "Renamed"}) },
					func() { s.Do("PATCH /api/runs/"+run, object{"retention": "turn_only"}) },
					func() { s.Do("DELETE /api/runs/"+first, nil) },
					func() { s.Do("POST /api/runs/"+child.RunID+"/stop", nil) },
					func() { s.Do("DELETE /api/sessions/"+child.SessionID, nil) },
					func() { answerAll(s) },
				}
				meddle[rand.N(len(meddle))]()
			}
		})
	}
	meddlers.Wait()
	// Only the list is read, since a look at a run would wake one that had been forgotten.
	harness.Eventually(t, "every parent's end", func() bool {
		answerAll(s)
		return !slices.ContainsFunc(listedSessions(s, ""), func(session journal.Session) bool { return session.Busy })
	})
	for _, session := range listedSessions(s, "") {
		for _, turn := range s.Turns(session.ID) {
			equal(t, "how "+turn.RunID+" ended: "+turn.Error, turn.Status, journal.Completed)
		}
	}
}

func answerAll(s *harness.Server) {
	for _, wait := range pending(s) {
		s.Do("POST /api/approvals/"+wait.ID, object{"decision": "once", "answer": "yes"})
	}
}
