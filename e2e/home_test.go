//go:build linux

package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/automation"
	"keel/internal/fakemodel"
	"keel/internal/notify"
	"keel/internal/overview"
	"keel/internal/plan"
	"keel/internal/store"
)

func homeOf(s *harness.Server, query string) overview.Home {
	return harness.Call[overview.Home](s, "GET /api/home?"+query, nil)
}

func noticesOf(s *harness.Server) []notify.Notice {
	return harness.Call[store.Page[notify.Notice]](s, "GET /api/notices", nil).Items
}

func TestHomeHasWhatFinishedUntilItIsSeen(t *testing.T) {
	t.Parallel()
	k, s, unread := serve(t, echo)
	read, id := s.Session(), automate(s, object{"name": "Plants", "text": "Water them"})
	s.Ask(unread, "**Hello**")
	s.Ask(read, "Hello")
	equal(t, "seeing a session", s.Do("POST /api/sessions/"+read+"/seen", nil).Status, http.StatusNoContent)
	fire(t, s, id)
	latest := fire(t, s, id)

	first := homeOf(s, "")
	answered, streaks := first.Finished.Conversations, first.Finished.Executions
	equal(t, "the answers and the streaks", [2]int{answered.Count, streaks.Count}, [2]int{1, 1})
	equal(t, "the answer", [2]string{answered.Items[0].SessionID, answered.Items[0].Answer}, [2]string{unread, "re: Hello"})
	equal(t, "the streak", []any{streaks.Items[0].Latest.ID, streaks.Items[0].Count}, []any{latest.ID, 2})
	equal(t, "what comes next", first.Next.Items[0].ID, id)

	s.Kill()
	s = k.Serve()
	equal(t, "what has finished, once it was listed and Keel was killed", homeOf(s, "").Finished, first.Finished)

	later := fire(t, s, id)
	s.Do("POST /api/home/seen", object{"at": first.At})
	s.Do("POST /api/home/seen", object{"at": first.Since}) // A tab that is behind.
	second := homeOf(s, "").Finished
	equal(t, "what came after the look", []any{second.Conversations.Count, second.Executions.Items[0].Latest.ID, second.Executions.Items[0].Count}, []any{0, later.ID, 1})
	equal(t, "all since the start", homeOf(s, "since="+url.QueryEscape(first.Since.Format(time.RFC3339Nano))).Finished.Executions.Items[0].Count, 3)

	s.Do("POST /api/home/seen", object{"at": time.Now().Add(time.Hour)})
	fire(t, s, id)
	equal(t, "what came after a look from a fast clock", homeOf(s, "").Finished.Executions.Count, 1)
	equal(t, "a limit of none is refused", s.Do("GET /api/home?limit=-1", nil).Status/100, 4)
}

func TestHomeHasWhatNeedsTheOwnerAndWhatRuns(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "Fail." {
			return fakemodel.Reply{Finish: fakemodel.Filtered}
		}
		return planner(r)
	})
	drafted := draftPlan(t, s, session, planStep("run: "+untilGo, "true"))
	asked := waiting(t, s, s.Send(s.Session(), onHost("true")))
	waiting(t, s, s.Send(s.Session(), onHost("false")))
	failing := automate(s, object{"prompt": "Fail.", "retries": 0})
	came(t, fire(t, s, failing), automation.Failed, "", "content filter")
	busy := s.Send(s.Session(), doing("bash", object{"command": untilGo}))
	awaitBegun(t, k)

	home := homeOf(s, "limit=1")
	needs := home.Needs
	equal(t, "the approvals shown, and all", [2]int{len(needs.Approvals.Items), needs.Approvals.Count}, [2]int{1, 2})
	equal(t, "what needs the owner", []string{needs.Approvals.Items[0].Wait.ID, needs.Plans.Items[0].ID, needs.Failing.Items[0].ID}, []string{asked.ID, drafted, failing})
	equal(t, "the busy conversations", []any{home.Running.Conversations.Count, home.Running.Conversations.Items[0].RunID}, []any{1, busy})

	decide(s, asked, "deny")
	s.Do("POST /api/automations/"+failing+"/pause", nil)
	onPlan(s, drafted, plan.Approve, object{"version": 1})
	home = homeOf(s, "")
	equal(t, "approvals, drafts, failures and plans under way",
		[]int{home.Needs.Approvals.Count, home.Needs.Plans.Count, home.Needs.Failing.Count, home.Running.Plans.Count}, []int{1, 0, 0, 1})

	k.Write("go", "")
	harness.Eventually(t, "the plan has finished, and nothing runs", func() bool {
		home = homeOf(s, "")
		return len(home.Finished.Plans.Items) == 1 && home.Running.Plans.Count+home.Running.Conversations.Count == 0
	})
}

func TestAReminderIsAnnouncedUntilItIsSeenAndExportedAsItsOwn(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, echo)
	fire(t, s, automate(s, object{"name": "Plants", "text": "Water them", "to": "session:" + session}))
	harness.Eventually(t, "the first is announced", func() bool { return len(noticesOf(s)) == 1 })
	fire(t, s, automate(s, object{"name": "News", "prompt": "**Tell**"}))
	harness.Eventually(t, "the second is announced", func() bool { return len(noticesOf(s)) == 2 })
	notices := noticesOf(s)
	equal(t, "the notices", notices, []notify.Notice{
		{Tag: notices[0].Tag, SessionID: session, Title: "Plants", Body: "Water them"},
		{Tag: notices[1].Tag, Title: "News", Body: "re: Tell"},
	})
	equal(t, "answers on Home", homeOf(s, "").Finished.Conversations.Count, 0)

	s.Do("POST /api/sessions/"+session+"/seen", nil)
	equal(t, "the notices once the conversation is seen", noticesOf(s), notices[1:])
	s.Do("POST /api/home/seen", object{"at": homeOf(s, "").At})
	equal(t, "the notices once Home is seen", len(noticesOf(s)), 0)

	export := k.Run("session", "export", session).Stdout
	contains(t, "the export", export, "## `Plants` · ", "Water them")
	equal(t, "the export has it as the user's", strings.Contains(export, "## You"), false)
}
