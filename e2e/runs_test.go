//go:build linux

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

func steer(text string) object { return object{"text": text, "mode": "steer"} }

// guarantee: steer-survives-retry
func TestSteersSurviveARetryAFallbackAndARestart(t *testing.T) {
	t.Parallel()
	retry, giveUp := make(chan struct{}), make(chan struct{})
	k := harness.New(t, inOrder(
		fakemodel.Reply{Hold: retry, Fail: fakemodel.ServerError},
		fakemodel.Reply{Hold: giveUp, Fail: fakemodel.Quota},
	))
	spare := harness.Fake(t, fakemodel.Config{Script: inOrder(fakemodel.Reply{Hold: make(chan struct{})}, say("ok"))})
	k.Configure("fallback = [\"spare/m\"]\n" + harness.Provider("spare", spare))
	s := k.Serve()
	session := s.Session()

	run := s.Send(session, "begin")
	k.AwaitRequests(1)
	equal(t, "the run of a steer", s.Post(session, steer("S1")), run)
	close(retry)
	k.AwaitRequests(2)
	s.Post(session, steer("S2"))
	close(giveUp)
	harness.Eventually(t, "the fallback is asked", func() bool { return len(spare.Requests()) == 1 })
	s.Post(session, steer("S3"))
	s.Kill()

	s = k.Serve()
	ends(t, s.Await(run), journal.Completed, "ok")
	var got []string
	for _, request := range append(k.Model.Requests(), spare.Requests()...) {
		var steers []string
		for word := range strings.FieldsSeq(said(request)) {
			if len(word) == 2 && word[0] == 'S' {
				steers = append(steers, word)
			}
		}
		got = append(got, strings.Join(steers, " "))
	}
	equal(t, "the steers in each request", got, []string{"", "S1", "S1 S2", "S1 S2 S3"})
	equal(t, "the steers shown", texts(s.Turns(session)[0], transcript.StepSteer), []string{"S1", "S2", "S3"})
}

// guarantee: steer-survives-retry
func TestASteerThatItsRunNeverReadGetsARunOfItsOwn(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, holding)
	run := s.Send(session, "hold")
	k.AwaitRequests(1)
	s.Post(session, steer("use tabs"))
	s.Do("POST /api/runs/"+run+"/stop", nil)
	ends(t, s.Await(last(s.Turns(session)).RunID), journal.Completed, "re: use tabs")

	ends(t, s.Await(s.Post(session, steer("with nothing to join"))), journal.Completed, "re: with nothing to join")
	equal(t, "times the steer was sent", strings.Count(said(last(k.Model.Requests())), "use tabs"), 1)
	equal(t, "turns", inputs(s, session), []string{"hold", "use tabs", "with nothing to join"})
}

// guarantee: stop-keeps-queue
func TestARunIDIsNeverUsedAgain(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, holding)
	create := func() string { return harness.Call[journal.Session](s, "POST /api/sessions", object{"key": "k"}).ID }
	old := s.Ask(create(), "hi")
	s.Do("DELETE /api/sessions/"+create(), nil)
	run := s.Send(create(), "hold")
	refused(t, s.Do("POST /api/runs/"+old.ID+"/stop", nil), http.StatusNotFound)
	equal(t, "the new run", harness.Call[engine.Run](s, "GET /api/runs/"+run, nil).Status, journal.Running)
}

// guarantee: stop-keeps-queue
func TestStopEndsOneRunWithItsProcessesAndNothingElse(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case r.Step() > 0:
		case words(r) == "serve":
			return call("bash", object{"command": "sleep 301", "background": true})
		case words(r) == "hang":
			return bash("setsid sleep 302 & (sleep 302 &); echo > begun; sleep 302").Call("bash", object{"command": "echo > never"})
		}
		return echo(r)
	})
	old := s.Ask(session, "serve")
	run, dropped, queued := s.Send(session, "hang"), s.Send(session, "dropped"), s.Send(session, "queued")
	awaitBegun(t, k)

	// A stale id, a dropped stream and a dropped wait cancel nothing.
	equal(t, "a run that has ended", harness.Call[engine.Run](s, "POST /api/runs/"+old.ID+"/stop", nil), old)
	refused(t, s.Do("POST /api/runs/"+session+"-99/stop", nil), http.StatusNotFound)
	events := follow(t, s, session, 0)
	events.until(ofType("intent"))
	_ = events.close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, _ = harness.Try(s.Request("GET /api/runs/"+run+"?wait=1m", nil).WithContext(ctx))
	ends(t, harness.Call[engine.Run](s, "POST /api/runs/"+dropped+"/stop", nil), journal.Stopped, "")
	equal(t, "the run so far", harness.Call[engine.Run](s, "GET /api/runs/"+run, nil).Status, journal.Running)

	stopped := harness.Call[engine.Run](s, "POST /api/runs/"+run+"/stop", nil)
	equal(t, "the stopped run", stopped, engine.Run{ID: run, Status: journal.Stopped})
	equal(t, "its processes", harness.ProcessesIn(k.Dir, "302"), 0)
	equal(t, "its next call's effect", k.Read("never"), "")
	ends(t, s.Await(queued), journal.Completed, "re: queued")
	if harness.ProcessesIn(k.Dir, "301") == 0 {
		t.Error("an earlier run's job was stopped too")
	}
	if strings.Contains(said(last(k.Model.Requests())), "dropped") {
		t.Error("a message that was stopped in the queue reached the model")
	}
}

func TestStopKeepsWhatWasStreamed(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, steps(fakemodel.Reply{Text: "Half of it", Hold: make(chan struct{}), HoldAfter: 1}))
	events := follow(t, s, session, 0)
	run := s.Send(session, "go")
	seen := last(events.until(ofDelta(journal.DeltaText))).Delta.Text
	ends(t, harness.Call[engine.Run](s, "POST /api/runs/"+run+"/stop", nil), journal.Stopped, seen)
}

func TestQueuedMessagesRunInOrderUpToALimit(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		reply := echo(r)
		reply.Hold = hold
		return reply
	})
	var runs, want []string
	for i := range 101 {
		runs, want = append(runs, s.Send(session, fmt.Sprint(i))), append(want, fmt.Sprint(i))
	}
	equal(t, "status", harness.Call[engine.Run](s, "GET /api/runs/"+runs[1], nil).Status, journal.Queued)
	refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "more"}), http.StatusConflict, "100 messages waiting")
	close(hold)
	s.Await(last(runs))
	var got []string
	for _, request := range k.Model.Requests() {
		got = append(got, words(request))
	}
	equal(t, "order", got, want)
}

// guarantee: budget-winds-down
func TestASpentBudgetWindsDown(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		budget, cause string
		command       func(step int) string
	}{
		{"steps = 3", "limit of 3 steps", func(step int) string { return fmt.Sprint("echo ", step) }},
		{"failures = 3", "failed 3 times in a row", func(step int) string { return fmt.Sprint("exit ", step+1) }},
		{"repeats = 3", "repeated the same call 3 times", func(int) string { return "echo same" }},
	} {
		t.Run(c.budget, func(t *testing.T) {
			t.Parallel()
			k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
				switch {
				case len(r.Tools) == 0 || r.NoCalls:
					return say("This is how far I got.")
				case words(r) == "again":
					return say("fresh")
				}
				return bash(c.command(r.Step()))
			})
			k.Configure("[budget]\n" + c.budget)
			s := k.Serve()
			session := s.Session()

			run := s.Ask(session, "go")
			ends(t, run, journal.Failed, "This is how far I got.")
			contains(t, "the error", run.Error, c.cause)
			equal(t, "requests", len(k.Model.Requests()), 4)
			contains(t, "what the model is told", last(k.Model.Requests()).LastUser(), "cannot call tools", c.cause)
			ends(t, s.Ask(session, "again"), journal.Completed, "fresh")
		})
	}
}

// guarantee: budget-winds-down
func TestAModelThatWillNotWindDownRunsNothingMore(t *testing.T) {
	t.Parallel()
	k := harness.New(t, steps(bash("echo x >> log")))
	k.Configure("[budget]\nsteps = 1")
	s := k.Serve()
	run := s.Ask(s.Session(), "go")
	ends(t, run, journal.Failed, "")
	contains(t, "the error", run.Error, "limit of 1 steps")
	equal(t, "effects", k.Read("log"), "x\n")
	equal(t, "requests", len(k.Model.Requests()), 2)
}

// guarantee: retries-count-failures
func TestOnlyFailuresSpendRetries(t *testing.T) {
	t.Parallel()
	var replies []fakemodel.Reply
	for i := range 42 {
		if i%7 == 0 { // Six in all, where five in a row would end the run.
			replies = append(replies, fakemodel.Reply{Fail: fakemodel.ServerError})
		}
		replies = append(replies, fakemodel.Reply{}, fakemodel.Reply{}, call("glob", object{"pattern": fmt.Sprint(i)}))
	}
	k, s, session := serve(t, inOrder(append(replies, say("ok"), fakemodel.Reply{})...))
	ends(t, s.Ask(session, "go"), journal.Completed, "ok")

	before := len(k.Model.Requests())
	run := s.Ask(session, "now say nothing")
	ends(t, run, journal.Failed, "")
	contains(t, "the error", run.Error, "3 empty replies")
	equal(t, "requests for empty replies", len(k.Model.Requests())-before, 3)
}
