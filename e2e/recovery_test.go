//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/transcript"
)

// guarantee: accepted-is-durable, every-run-ends
func TestAcceptedInputsAreAnsweredOnceAfterAKill(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		reply := echo(r)
		reply.Hold = hold
		return reply
	})
	one, two := object{"text": "one", "id": "a"}, object{"text": "two", "id": "b"}
	first, second := s.Post(session, one), s.Post(session, two)
	s.Kill()
	close(hold)

	s = k.Serve()
	harness.Eventually(t, "recovery has reached the second run unasked", func() bool {
		return slices.ContainsFunc(k.Model.Requests(), func(r *fakemodel.Request) bool { return words(r) == "two" })
	})
	equal(t, "the runs of repeated ids", []string{s.Post(session, one), s.Post(session, two)}, []string{first, second})
	ends(t, s.Await(first), journal.Completed, "re: one")
	ends(t, s.Await(second), journal.Completed, "re: two")
	equal(t, "turns", len(s.Turns(session)), 2)
	refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "other", "id": "a"}), http.StatusConflict, `"a"`)
}

// guarantee: accepted-is-durable
func TestOneIDSentManyTimesAtOnceStartsOneRun(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	for round := range 10 {
		runs := make([]string, 8)
		var senders sync.WaitGroup
		for i := range runs {
			senders.Go(func() { runs[i] = s.Post(session, object{"text": "hi", "id": fmt.Sprint(round)}) })
		}
		senders.Wait()
		equal(t, "distinct runs", len(slices.Compact(runs)), 1)
		s.Await(runs[0])
	}
	equal(t, "requests", len(k.Model.Requests()), 10)
}

// guarantee: no-blind-replay
func TestAnInterruptedCommandIsNotRunAgain(t *testing.T) {
	t.Parallel()
	batch := bash("echo done >> log").Call("bash", object{"command": "echo cut >> log; echo > begun; sleep 300"}).Call("bash", object{"command": "echo later >> log"})
	k, s, session := serve(t, steps(batch, say("ok")))
	run := s.Send(session, "go")
	awaitBegun(t, k)
	s.Kill()
	harness.Eventually(t, "the command has died with Keel", func() bool { return harness.ProcessesIn(k.Dir, "sleep") == 0 })

	s = k.Serve()
	ends(t, s.Await(run), journal.Completed, "ok")
	equal(t, "effects", k.Read("log"), "done\ncut\nlater\n")
	contains(t, "what the model is told", last(k.Model.Requests()).Results()[1].Text, "unknown", "not run again")
	turn := s.Turns(session)[0]
	var statuses []transcript.CallStatus
	for _, c := range calls(turn) {
		statuses = append(statuses, c.Status)
	}
	equal(t, "calls", statuses, []transcript.CallStatus{transcript.CallDone, transcript.CallUnknown, transcript.CallDone})
	contains(t, "what the user is told", strings.Join(texts(turn, transcript.StepNote), ""), "outcome is unknown")
}

// guarantee: every-run-ends
func TestRunningMeansThatAnOwnerHoldsIt(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, inOrder(fakemodel.Reply{Hold: make(chan struct{})}, say("ok")))
	run := s.Send(session, "go")
	k.AwaitRequests(1)
	equal(t, "status while held", harness.Call[engine.Run](s, "GET /api/runs/"+run, nil).Status, journal.Running)
	s.Kill()

	quiet := k.Command("serve", "--listen", "127.0.0.1:0")
	quiet.Env = append(slices.Clone(k.Env), "KEEL_QUIET=1")
	s = k.ServeWith(quiet)
	equal(t, "status with no driver", harness.Call[engine.Run](s, "GET /api/runs/"+run+"?wait=200ms", nil).Status, journal.Queued)
	equal(t, "its turn", s.Turns(session)[0].Status, journal.Queued)
	equal(t, "requests while quiet", len(k.Model.Requests()), 1)
	s.Kill()

	ends(t, k.Serve().Await(run), journal.Completed, "ok")
}

func TestShutdownFinishesTheStepAndLeavesTheRestToTheNextStart(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, session := serve(t, steps(bash("echo > begun; while [ ! -e go ]; do sleep 0.01; done; echo once >> log"), say("ok")))
	run := s.Send(session, "go")
	awaitBegun(t, k)
	health := s.Request("GET /healthz", nil)
	go func() {
		harness.Eventually(t, "the server takes no more requests", func() bool { _, err := harness.Try(health); return err != nil })
		k.Write("go", "")
	}()
	equal(t, "exit code", s.Stop(), 0)
	equal(t, "requests before the restart", len(k.Model.Requests()), 1)

	s = k.Serve()
	ends(t, s.Await(run), journal.Completed, "ok")
	equal(t, "the call", calls(s.Turns(session)[0])[0].Status, transcript.CallDone)
	equal(t, "effects", k.Read("log"), "once\n")
}

func TestShutdownCutsOffWhatWillNotFinish(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, steps(bash("echo x >> begun; sleep 300"), say("ok")))
	run := s.Send(session, "go")
	awaitBegun(t, k)
	equal(t, "exit code", s.Stop(), 0)
	equal(t, "processes left", harness.ProcessesIn(k.Dir, "sleep"), 0)

	s = k.Serve()
	ends(t, s.Await(run), journal.Completed, "ok")
	equal(t, "the call", calls(s.Turns(session)[0])[0].Status, transcript.CallUnknown)
	equal(t, "effects", k.Read("begun"), "x\n")
}

// The run that is restarted after every event. Each call with an effect has the
// state in which it leaves the files.
var (
	manyTools = steps(
		fakemodel.Reply{Reasoning: "Look first.", Text: "Reading."}.Call("read", object{"path": "a.txt"}).Call("grep", object{"pattern": "old"}).
			Call("write", object{"path": "b.txt", "content": "b\n"}).Call("glob", object{"pattern": "*.txt"}),
		call("edit", object{"path": "a.txt", "old": "old", "new": "old new"}).Call("bash", object{"command": "echo ran >> log"}),
		say("All done."),
	)
	manyToolsFiles = []map[string]string{
		{"a.txt": "old\n"},
		{"a.txt": "old\n", "b.txt": "b\n"},
		{"a.txt": "old new\n", "b.txt": "b\n"},
		{"a.txt": "old new\n", "b.txt": "b\n", "log": "ran\n"},
	}
)

// guarantee: no-blind-replay, every-run-ends
func TestRestartAfterEveryEvent(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, manyTools)
	k.Write("a.txt", "old\n")
	run := s.Ask(session, "go")
	ends(t, run, journal.Completed, "All done.")
	whole := s.Turns(session)[0]
	s.Stop()
	events := readJournal(t, k, session)

	effects := 0
	for cut := 2; cut <= len(events); cut++ {
		event := events[cut-1]
		_, midCall := event.Body.(journal.Intent)
		if midCall {
			effects++ // The worst case: it happened, and nothing says so.
		}
		t.Run(fmt.Sprint(cut, event.Type()), func(t *testing.T) {
			again := harness.New(t, manyTools)
			for name, text := range manyToolsFiles[effects] {
				again.Write(name, text)
			}
			writeJournal(t, again, session, events[:cut])
			if err := os.CopyFS(again.Home+"/blobs", os.DirFS(k.Home+"/blobs")); err != nil {
				t.Fatal(err)
			}
			s := again.Serve()

			equal(t, "run", s.Await(run.ID), run)
			for name, text := range last(manyToolsFiles) {
				equal(t, name, again.Read(name), text)
			}
			for i, c := range calls(s.Turns(session)[0]) {
				if c.Status != transcript.CallDone && (!midCall || c.Status != transcript.CallUnknown || c.Tool == "write") {
					t.Errorf("%s is %s: %s", c.Tool, c.Status, c.Result)
				}
				equal(t, "call", c.Arguments, calls(whole)[i].Arguments)
			}
			harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
			equal(t, "the files once undone", again.Read("a.txt")+again.Read("b.txt"), "old\n")
		})
	}
	equal(t, "calls with an intent", effects, 3)
}

func openJournal(t *testing.T, k *harness.Keel) (j *journal.Journal, done func() error) {
	harness.OneMachine(t)
	t.Helper()
	db, err := store.Open(t.Context(), filepath.Join(k.Home, "keel.db"))
	if err != nil {
		t.Fatal(err)
	}
	return journal.New(db, func(string, journal.Event) {}), db.Close
}

func readJournal(t *testing.T, k *harness.Keel, session string) (events []journal.Event) {
	t.Helper()
	j, done := openJournal(t, k)
	defer done() //nolint:errcheck // It only read.
	for event, err := range j.Events(t.Context(), session, 0, math.MaxInt64) {
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	return events
}

// writeJournal leaves a data directory as a crash after the last event would.
func writeJournal(t *testing.T, k *harness.Keel, session string, events []journal.Event) {
	t.Helper()
	events = slices.Clone(events)
	created := events[0].Body.(journal.Created)
	created.Dir = k.Dir
	events[0].Body = created
	j, done := openJournal(t, k)
	if err := errors.Join(j.Append(session, 0, events), done()); err != nil {
		t.Fatal(err)
	}
}
