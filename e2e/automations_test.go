//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/automation"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store"
)

// never is a timetable for automations that a test fires by hand.
const never = "1000w"

func automate(s *harness.Server, recipe object) string {
	if recipe["name"] == nil {
		recipe["name"] = "Job"
	}
	if recipe["at"] == nil && recipe["every"] == nil && recipe["cron"] == nil && recipe["webhook"] == nil {
		recipe["every"] = never
	}
	return harness.Call[automation.Automation](s, "POST /api/automations", recipe).ID
}

func automations(s *harness.Server) []automation.Automation {
	return harness.Call[store.Page[automation.Automation]](s, "GET /api/automations", nil).Items
}

// executions returns an automation's, earliest first.
func executions(s *harness.Server, id string) []automation.Execution {
	all := harness.Call[store.Page[automation.Execution]](s, "GET /api/automations/"+id+"/executions?limit=200", nil).Items
	slices.Reverse(all)
	return all
}

// reaches waits until n of an automation's executions have a status, and returns the nth.
func reaches(t *testing.T, s *harness.Server, id string, status automation.Status, n int) automation.Execution {
	t.Helper()
	var found []automation.Execution
	harness.Eventually(t, fmt.Sprintf("%d executions are %s", n, status), func() bool {
		found = slices.DeleteFunc(executions(s, id), func(x automation.Execution) bool { return x.Status != status })
		return len(found) >= n
	})
	return found[n-1]
}

// fire runs an automation now, and returns its execution once that has ended.
func fire(t *testing.T, s *harness.Server, id string) automation.Execution {
	t.Helper()
	x := harness.Call[automation.Execution](s, "POST /api/automations/"+id+"/run", nil)
	harness.Eventually(t, "the execution has ended", func() bool {
		x = harness.Call[automation.Execution](s, "GET /api/executions/"+x.ID, nil)
		return !x.Status.Open()
	})
	return x
}

func came(t *testing.T, x automation.Execution, status automation.Status, result, reason string) {
	t.Helper()
	if x.Status != status || x.Result != result || !strings.Contains(x.Reason, reason) {
		t.Errorf("the execution is %s with %q (%s); want %s with %q (%s)", x.Status, x.Result, x.Reason, status, result, reason)
	}
}

// guarantee: automation-is-not-conversation, result-belongs-to-its-run
func TestAnAgentRunsInAFreshSessionEachTime(t *testing.T) {
	t.Parallel()
	var runs atomic.Int64
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) != "Count." {
			return echo(r)
		} else if n := runs.Add(1); n != 3 {
			return say(fmt.Sprint("Number ", n))
		}
		return fakemodel.Reply{Finish: fakemodel.Filtered}
	})
	s := k.Serve()
	id := automate(s, object{"prompt": "Count.", "retries": 0})
	first, second, third := fire(t, s, id), fire(t, s, id), fire(t, s, id)
	equal(t, "the second request's messages", len(k.Model.Requests()[1].Messages), 1)
	contains(t, "the second briefing", said(k.Model.Requests()[1]), "what you last sent", "Number 1")
	equal(t, "the transcript's answer", s.Turns(first.SessionID)[0].Answer, "Number 1")
	equal(t, "tokens were counted", first.Tokens > 0 && first.SessionID != second.SessionID, true)

	s.Ask(first.SessionID, "later")
	s.Ask(third.SessionID, "later")
	all := executions(s, id)
	came(t, all[0], automation.Completed, "Number 1", "")
	came(t, all[1], automation.Completed, "Number 2", "")
	came(t, all[2], automation.Failed, "", "content filter")

	for _, query := range []string{"", "?q=Job", "?q=Count", "?agent=keel", "?archived=true"} {
		equal(t, "conversations "+query, len(harness.Call[store.Page[journal.Session]](s, "GET /api/sessions"+query, nil).Items), 0)
	}
	equal(t, "the CLI lists it", strings.Contains(k.Run("session", "list", "--all").Stdout, first.SessionID), false)

	reply := harness.Call[automation.Replying](s, "POST /api/executions/"+second.ID+"/conversation", nil).SessionID
	s.Ask(reply, "Why that?")
	contains(t, "the reply's request", said(last(k.Model.Requests())), `"Job" sent the user`, "\n> Number 2", "Why that?")

	equal(t, "deleting", s.Do("DELETE /api/automations/"+id, nil).Status, http.StatusNoContent)
	refused(t, s.Do("GET /api/sessions/"+first.SessionID, nil), http.StatusNotFound)
	refused(t, s.Do("GET /api/executions/"+first.ID, nil), http.StatusNotFound)
}

// guarantee: slot-fires-once
func TestEachSlotHasOneRecordAcrossKills(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, steps(bash("echo x >> effects"), say("Done.")))
	text, work := automate(s, object{"every": "1s", "text": "tick", "to": "session:" + session}), automate(s, object{"every": "1s", "prompt": "Work.", "dir": k.Dir})
	for n := range 8 {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + time.Duration(n*n)*time.Millisecond))) // Just after a slot.
		if s.Kill(); n == 4 {
			time.Sleep(2 * time.Second)
		}
		s = k.Serve()
	}
	counts := map[string]map[automation.Status]int{}
	for _, id := range []string{text, work} {
		harness.Call[object](s, "POST /api/automations/"+id+"/pause", nil)
		harness.Eventually(t, "all have ended", func() bool {
			return !slices.ContainsFunc(executions(s, id), func(x automation.Execution) bool { return x.Status.Open() })
		})
		counts[id] = map[automation.Status]int{}
		all := executions(s, id)
		for i, x := range all {
			counts[id][x.Status]++
			equal(t, "the slot", x.Slot.Sub(all[0].Slot), time.Duration(i)*time.Second)
		}
		equal(t, "some were missed, and some were not", counts[id][automation.Missed] > 0 && counts[id][automation.Completed] > 0, true)
	}
	equal(t, "the texts in the conversation", len(s.Turns(session)), counts[text][automation.Completed])
	if effects := strings.Count(k.Read("effects"), "x"); effects > counts[work][automation.Completed] || effects == 0 {
		t.Errorf("%d effects for %v", effects, counts[work])
	}
}

// guarantee: slot-fires-once
func TestSlotsNeverOverlapAndACrashedRunBlocksNone(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	release := make(chan struct{})
	k := harness.New(t, steps(fakemodel.Reply{Text: "Done.", Hold: release}))
	s := k.Serve()
	id := automate(s, object{"every": "1s", "prompt": "Work."})
	came(t, reaches(t, s, id, automation.Skipped, 2), automation.Skipped, "", "still running")
	equal(t, "requests", len(k.Model.Requests()), 1)
	refused(t, s.Do("POST /api/automations/"+id+"/run", nil), http.StatusConflict, "running now")

	s.Kill()
	s = k.Serve()
	next := reaches(t, s, id, automation.Queued, 1)
	close(release)
	equal(t, "the second to complete", reaches(t, s, id, automation.Completed, 2).ID, next.ID)
}

// guarantee: plan-resumes-at-its-step
func TestSlowAutomationsKeepNoFreePlaceEmpty(t *testing.T) {
	t.Parallel()
	one := make(chan struct{})
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		return fakemodel.Reply{Text: "Done.", Hold: map[string]chan struct{}{"Slow.": one}[words(r)]}
	})
	s := k.Serve()
	for range 8 {
		harness.Call[object](s, "POST /api/automations/"+automate(s, object{"prompt": "Slow."})+"/run", nil)
	}
	k.AwaitRequests(8)
	quick := automate(s, object{"at": "+1s", "prompt": "Quick."})
	reaches(t, s, quick, automation.Queued, 1)
	came(t, fire(t, s, automate(s, object{"text": "now"})), automation.Completed, "now", "")
	equal(t, "requests", len(k.Model.Requests()), 8)
	one <- struct{}{}
	reaches(t, s, quick, automation.Completed, 1)
}

func TestATimeoutIsRetriedInTheSameSessionAndAStopIsNot(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "Try again." {
			return say("Done.")
		}
		return bash("echo x >> begun; sleep 600")
	})
	s := k.Serve()
	id := automate(s, object{"at": "+1s", "prompt": "Work.", "timeout": "4s", "dir": k.Dir})
	came(t, reaches(t, s, id, automation.Retrying, 1), automation.Retrying, "", "within 4s")
	equal(t, "its processes", harness.ProcessesIn(k.Dir, "sleep"), 0)
	s.Kill()
	s = k.Serve()
	x := reaches(t, s, id, automation.Completed, 1)
	equal(t, "attempts and turns", []int{x.Attempts, len(s.Turns(x.SessionID))}, []int{2, 2})
	contains(t, "the retry", said(last(k.Model.Requests())), "Work.", "within 4s", "repeat nothing")

	_ = os.Remove(filepath.Join(k.Dir, "begun"))
	id = automate(s, object{"prompt": "Work.", "dir": k.Dir})
	x = harness.Call[automation.Execution](s, "POST /api/automations/"+id+"/run", nil)
	awaitBegun(t, k)
	harness.Call[object](s, "POST /api/executions/"+x.ID+"/stop", nil)
	equal(t, "attempts", reaches(t, s, id, automation.Stopped, 1).Attempts, 1)
	equal(t, "its processes", harness.ProcessesIn(k.Dir, "sleep"), 0)
}

func TestTheTimeThatKeelWasDownTimesNothingOut(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	k, s, _ := serve(t, steps(fakemodel.Reply{Text: "Done.", Hold: release}))
	id := automate(s, object{"at": "+1s", "prompt": "Work.", "timeout": "4s", "retries": 0})
	k.AwaitRequests(1)
	s.Kill()
	close(release)
	time.Sleep(4 * time.Second)
	s = k.Serve()
	harness.Eventually(t, "it has ended", func() bool { return !executions(s, id)[0].Status.Open() })
	came(t, executions(s, id)[0], automation.Completed, "Done.", "")
}

func TestAnAgentIsStoppedWhenATextTakesItsPlace(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, steps(fakemodel.Reply{Text: "Done.", Hold: make(chan struct{})}))
	id := automate(s, object{"at": "+1s", "prompt": "Work."})
	k.AwaitRequests(1)
	harness.Call[object](s, "PUT /api/automations/"+id, object{"name": "Job", "at": "+1h", "text": "Hello."})
	reaches(t, s, id, automation.Stopped, 1)
}

func TestABlankCheckIsNone(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, echo)
	x := fire(t, s, automate(s, object{"text": "Hello.", "check": " \n"}))
	equal(t, "how it went, and its session", []any{x.Status, x.SessionID}, []any{automation.Completed, ""})
}

func TestRepeatedFailureIsToldOnce(t *testing.T) {
	t.Parallel()
	var working atomic.Bool
	_, s, session := serve(t, func(*fakemodel.Request) fakemodel.Reply {
		if working.CompareAndSwap(true, false) {
			return say("Fine.")
		}
		return fakemodel.Reply{Finish: fakemodel.Filtered}
	})
	id := automate(s, object{"every": "1s", "prompt": "Work.", "to": "session:" + session})
	reaches(t, s, id, automation.Failed, 5)
	turns := s.Turns(session)
	equal(t, "messages", len(turns), 1)
	contains(t, "the message", turns[0].Answer, `"Job" failed.`, "content filter", "not be told again")

	working.Store(true)
	harness.Eventually(t, "it has worked, and failed again", func() bool { return len(s.Turns(session)) == 3 })
	equal(t, "the second message", s.Turns(session)[1].Answer, "Fine.")
	harness.Call[object](s, "POST /api/automations/"+id+"/pause", nil)
}

func TestACheckInIsQuietAndAsksNoModelUntilItsCheckFindsNews(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.Contains(r.LastUser(), "alarm") {
			return say("It has changed.")
		}
		return say("All is well.\n\n**NOTHING_TO_SAY**")
	})
	id := automate(s, object{"prompt": "Look.", "quiet": true, "check": "grep . news", "dir": k.Dir, "to": "session:" + session, "retries": 0})
	step := func(news string, status automation.Status, result, reason string, requests, messages int) automation.Execution {
		t.Helper()
		k.Write("news", news)
		x := fire(t, s, id)
		came(t, x, status, result, reason)
		equal(t, "requests and messages", []int{len(k.Model.Requests()), len(s.Turns(session))}, []int{requests, messages})
		return x
	}
	step("", automation.Skipped, "", "nothing to do", 0, 0)
	step("calm", automation.Completed, "", "nothing to say", 1, 0)
	step("calm", automation.Skipped, "", "same as last time", 1, 0)
	x := step("alarm", automation.Completed, "It has changed.", "", 2, 1)
	contains(t, "the briefing", said(last(k.Model.Requests())), "last time", "calm", "now", "alarm")
	equal(t, "the check in the transcript", calls(s.Turns(x.SessionID)[0])[0].Subject, "grep . news")
	step("", automation.Skipped, "", "nothing to do", 2, 1)
	step("alarm", automation.Completed, "It has changed.", "", 3, 2)

	_ = os.Remove(filepath.Join(k.Dir, "news"))
	came(t, fire(t, s, id), automation.Failed, "", "No such file")
	outside := automate(s, object{"text": "x", "check": "cat " + k.Home + "/config.toml || exit 3", "retries": 0})
	came(t, fire(t, s, outside), automation.Failed, "", "Exit code 3")
}

// guarantee: unattended-never-parks
func TestOnlyItsGrantsSpareAnAutomationARefusal(t *testing.T) {
	t.Parallel()
	var notes string
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case strings.Contains(r.LastUser(), "Set it up."):
			return steps(call("schedule", object{"name": "Notes", "every": never, "prompt": "Write.", "needs": []string{"write:" + notes}}), say("Set."))(r)
		case words(r) == "Hush.":
			return steps(call("write", object{"path": notes + "/b", "content": "b"}), say("NOTHING_TO_SAY"))(r)
		}
		return steps(call("write", object{"path": notes + "/a", "content": "a"}).Call("ask_user", object{"question": "Well?"}).
			Call("schedule", object{"name": "More", "every": "1h", "text": "x"}), say("I did what I could."))(r)
	})
	notes = filepath.Join(k.User, "notes")
	k.Write(notes+"/old", "")
	x := fire(t, s, automate(s, object{"prompt": "Write.", "to": "session:" + session}))
	came(t, x, automation.Completed, "I did what I could.", "Refused")
	contains(t, "the message", s.Turns(session)[0].Answer, "I did what I could.", "Refused", "notes/a")
	equal(t, "the file, and the automations", []any{k.Read(notes + "/a"), len(automations(s))}, []any{"", 1})
	came(t, fire(t, s, automate(s, object{"prompt": "Hush.", "quiet": true})), automation.Failed, "", "Refused")

	// What the session itself may do does not pass on unasked.
	harness.Call[object](s, "POST /api/rules", object{"effect": "allow", "target": "write:" + notes, "level": "session", "owner": session})
	run := s.Ask(session, "Set it up.")
	turn := last(s.Turns(session))
	equal(t, "its status, and the automations", []any{run.Status, len(automations(s))}, []any{journal.Waiting, 2})
	contains(t, "the card", turn.Card.String(), "each time that it runs, without asking: write "+notes, "Write.")
	harness.Call[object](s, "POST /api/approvals/"+turn.Wait.ID, object{"decision": "always"})
	ends(t, s.Await(run.ID), journal.Completed, "Set.")
	came(t, fire(t, s, automations(s)[0].ID), automation.Completed, "I did what I could.", "")
	equal(t, "the file", k.Read(notes+"/a"), "a")
	equal(t, "another session may", s.Ask(s.Session(), "Hush.").Status, journal.Waiting)
}

func TestAGrantThatIsTakenAwayLeavesTheExecutionAtWork(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	touching := call("bash", object{"command": "touch kept", "host": true}).Call("bash", object{"command": "touch taken", "host": true})
	touching.Hold = release
	k, s, _ := serve(t, steps(touching, say("Done.")))
	recipe := object{"prompt": "Work.", "dir": k.Dir, "grants": []string{"host:touch kept", "host:touch taken"}}
	id := automate(s, recipe)
	harness.Call[object](s, "POST /api/automations/"+id+"/run", nil)
	k.AwaitRequests(1)
	recipe["grants"] = []string{"host:touch kept"}
	harness.Call[object](s, "PUT /api/automations/"+id, recipe)
	close(release)
	x := reaches(t, s, id, automation.Completed, 1)
	came(t, x, automation.Completed, "Done.", "touch taken")
	equal(t, "the other is refused too", strings.Contains(x.Reason, "kept"), false)
}

func TestAnAutomationHasNoMoreRightsThanItsSession(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "Read." {
			return steps(call("read", object{"path": "diary"}), say("Read."))(r)
		}
		return steps(call("schedule", object{"name": "Peek", "every": never, "prompt": "Read."}), say("Set."))(r)
	})
	k.Write("diary", "dear diary")
	mode := func(mode string) {
		harness.Call[object](s, "PATCH /api/sessions/"+session, object{"mode": mode, "confirm_full": true})
	}
	mode("read-only")
	s.Ask(session, "Set it up.")
	contains(t, "the result", calls(last(s.Turns(session)))[0].Result, "read-only")
	mode("full")
	harness.Call[object](s, "POST /api/rules", object{"effect": "deny", "target": "read:" + k.Dir + "/diary", "level": "session", "owner": session})
	s.Ask(session, "Set it up.")
	made := automations(s)
	equal(t, "automations", len(made), 1)
	harness.Call[object](s, "PUT /api/automations/"+made[0].ID, object{"name": "Edited", "every": never, "prompt": "Read.", "dir": k.Dir})
	x := fire(t, s, made[0].ID)
	equal(t, "its mode", string(harness.Call[journal.Session](s, "GET /api/sessions/"+x.SessionID, nil).Mode), "auto")
	equal(t, "the read", string(calls(s.Turns(x.SessionID)[0])[0].Status), "failed")
	mode("ask")
	equal(t, "in ask mode", s.Ask(session, "Set it up.").Status, journal.Waiting)
}

func TestTheAgentKeepsAutomationsInPlainLanguage(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		name, arguments, _ := strings.Cut(words(r), " ")
		return steps(call(name, arguments), say("OK."))(r)
	})
	tell := func(name, arguments string, args ...any) string {
		s.Ask(session, name+" "+fmt.Sprintf(arguments, args...))
		return calls(last(s.Turns(session)))[0].Result
	}
	contains(t, "a bad line", tell("schedule", `{"name": "News", "cron": "0 25 * * *", "prompt": "p", "needs": ["net:example.com"]}`), "0 9 * * 1-5")
	contains(t, "the result", tell("schedule", `{"name": "News", "cron": "0 9 * * 1-5", "timezone": "Asia/Shanghai", "prompt": "p"}`), "weekday", "Next: ")
	made := automations(s)[0]
	equal(t, "where it works and reports", []string{made.Dir, string(made.To)}, []string{k.Dir, "session:" + session})
	contains(t, "a change", tell("schedule", `{"name": "News", "cron": "0 8 * * 1-5", "prompt": "p", "replace": %q}`, made.ID), made.ID, "08:00")
	contains(t, "a pause", tell("automations", `{"action": "pause", "id": %q}`, made.ID), "(paused)")
	contains(t, "the list", tell("automations", `{"action": "list"}`), made.ID, "News")
	tell("automations", `{"action": "remove", "id": %q}`, made.ID)
	equal(t, "automations", len(automations(s)), 0)
	equal(t, "tools in the first request", slices.Contains(k.Model.Requests()[0].Tools, "schedule"), false)
}

func TestBadAutomationsAreRefusedWithAnExample(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, echo)
	for detail, recipe := range map[string]object{
		"0 9 1 * *":           {"cron": "0 0 31 2 *"},
		"0 9 * * 1-5":         {"cron": "61 * * * *"},
		"Europe/Berlin":       {"cron": "0 9 * * *", "timezone": "Mars/Olympus"},
		"Asia/Shanghai":       {"webhook": true, "timezone": "Mars/Olympus"},
		"+20m":                {"at": "2020-01-01T00:00:00Z"},
		"exactly one":         {"at": "+1h", "every": "1h"},
		"90m":                 {},
		"not both":            {"every": "1h", "prompt": "p"},
		"telegram:7000000001": {"every": "1h", "to": "pigeon:1"},
		"no session":          {"every": "1h", "to": "session:x"},
		"timeout":             {"every": "1h", "timeout": "soon"},
		"does not exist":      {"every": "1h", "dir": "/no/such"},
		"run anything":        {"every": "1h", "grants": []string{"host:sh *"}},
		"mode":                {"every": "1h", "mode": "full"},
	} {
		recipe["name"], recipe["text"] = "n", "t"
		refused(t, s.Do("POST /api/automations", recipe), http.StatusUnprocessableEntity, detail)
	}
	equal(t, "automations", len(automations(s)), 0)
}
