//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/blob"
	"keel/internal/fakemodel"
	"keel/internal/inspect"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/store"
	"keel/internal/usage"
)

func requestsOf(s *harness.Server, session string) (all []inspect.Request) {
	for cursor := ""; ; {
		page := harness.Call[store.Page[inspect.Request]](s, "GET /api/sessions/"+session+"/requests?limit=7&cursor="+cursor, nil)
		if all, cursor = append(all, page.Items...), page.Next; cursor == "" {
			return all
		}
	}
}

func isTitle(r *fakemodel.Request) bool { return strings.Contains(r.System, "a title") }

// serveWithTitles is serve with the default settings.
func serveWithTitles(t *testing.T, more string, script fakemodel.Script) (*harness.Keel, *harness.Server, string) {
	t.Helper()
	k := harness.New(t, script)
	k.WriteConfig("model = \"fake/m\"\n" + more + harness.Provider("fake", k.Model))
	s := k.Serve()
	return k, s, s.Session()
}

func awaitTitles(t *testing.T, s *harness.Server, session string, n int) {
	t.Helper()
	harness.Eventually(t, fmt.Sprint(n, " title requests have ended"), func() bool {
		return count(requestsOf(s, session), func(r inspect.Request) bool { return r.Purpose == journal.ForTitle && r.Status != "open" }) == n
	})
}

func titleOf(s *harness.Server, session string) string {
	return harness.Call[journal.Session](s, "GET /api/sessions/"+session, nil).Title
}

// guarantee: titles-retry
func TestTitles(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	titles := inOrder(fakemodel.Reply{Fail: fakemodel.Overloaded}, say(""), say("**Title: “旅行计划”**\nI hope that helps."), fakemodel.Reply{Text: "Late", Hold: hold})
	k, s, session := serveWithTitles(t, "", func(r *fakemodel.Request) fakemodel.Reply {
		if isTitle(r) {
			return titles(r)
		}
		return say("ok")
	})
	for i, want := range []string{"plan a trip", "plan a trip", "旅行计划"} {
		s.Ask(session, "plan a trip")
		awaitTitles(t, s, session, i+1)
		equal(t, "the title", titleOf(s, session), want)
	}
	s.Ask(session, "one more")

	raced := s.Session()
	s.Ask(raced, "hello")
	harness.Eventually(t, "its title is asked for", func() bool { return count(k.Model.Requests(), isTitle) == 4 })
	ends(t, s.Ask(raced, "a turn does not wait for it"), journal.Completed, "ok")
	slash(s, raced, "/rename Mine")
	close(hold)
	awaitTitles(t, s, raced, 1)
	s.Ask(raced, "again")
	equal(t, "a title that the user set", titleOf(s, raced), "Mine")

	s.Stop()
	k.Run("ask", "one shot")
	equal(t, "title requests in all", count(k.Model.Requests(), isTitle), 4)
}

// guarantee: inspector-shows-all
func TestTheInspectorListsEveryRequest(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	var failed atomic.Bool
	k, s, session := serveWithTitles(t, "", summarising(func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case isTitle(r):
			return fakemodel.Reply{Text: "A title", Hold: hold}
		case !failed.Swap(true):
			return fakemodel.Reply{Fail: fakemodel.Overloaded}
		}
		return obedient(r)
	}))
	first := s.Ask(session, doing("glob", object{"pattern": "*"}))
	k.AwaitRequests(4)
	s.Ask(session, "beside the title")
	close(hold)
	awaitTitles(t, s, session, 1)
	s.Await(slash(s, session, "/compact").RunID)

	var shown []string
	var total model.Usage
	requests := requestsOf(s, session)
	for i, r := range requests {
		shown, total = append(shown, string(r.Purpose)+" "+r.Status), total.Plus(r.Usage)
		equal(t, "body "+r.ID, k.Run("inspect", "body", r.ID).Stdout, string(k.Model.Requests()[i].Body))
		if r.Status == "answered" {
			equal(t, "the input of "+r.ID, []int{r.Usage.Input, r.Usage.CacheRead}, []int{k.Model.Requests()[i].Usage.Input, k.Model.Requests()[i].Usage.CacheRead})
		}
	}
	equal(t, "the requests", shown, []string{"conversation failed", "conversation answered", "conversation answered", "title answered", "conversation answered", "summary answered"})
	contains(t, "the list", k.Run("inspect", "list").Stdout, requests[0].Error[:20], "title", "fake/m", "cached")
	contains(t, "the parts", k.Run("inspect", "show", requests[1].ID).Stdout, "system", "base", "tool", "bash", "history")

	var spans []string
	trace := harness.Call[inspect.Trace](s, "GET /api/runs/"+first.ID+"/trace", nil)
	for _, span := range trace.Spans {
		spans = append(spans, fmt.Sprint(span.Kind, " ", span.Name, " ", span.Failed))
	}
	equal(t, "the trace", spans, []string{"queue  false", "request fake/m true", "request fake/m false", "call glob false", "request fake/m false"})
	contains(t, "the trace in a terminal", k.Run("inspect", "trace", first.ID).Stdout, "failed", "glob", "in all")
	s.Do("PATCH /api/runs/"+first.ID, object{"retention": "no_memory"})
	equal(t, "its time, once its retention has changed", harness.Call[inspect.Trace](s, "GET /api/runs/"+first.ID+"/trace", nil).TookMS, trace.TookMS)

	slash(s, session, "/fork")
	s.Do("DELETE /api/sessions/"+session, nil)
	rows := harness.Call[store.Page[usage.Row]](s, "GET /api/usage?by=model,agent", nil).Items
	total.Reasoning = 0
	equal(t, "the usage, after a fork and a deletion", rows, []usage.Row{{Model: "fake/m", Agent: "keel", Requests: 5, Usage: total}})
	contains(t, "the metrics", s.Do("GET /metrics", nil).Body, fmt.Sprintf("keel_tokens_total{kind=\"input\"} %d\n", total.Input), "keel_model_request_seconds_count 3\n")
	contains(t, "by channel", k.Run("usage", "--by", "channel").Stdout, "api", "command")
	equal(t, "other days", k.Run("usage", "--to", "2020-01-01").Stdout, "")
	refused(t, s.Do("GET /api/usage?from=yesterday", nil), http.StatusUnprocessableEntity, "not a day")
}

// guarantee: requests-are-replayable
func TestARequestThatCannotBeRebuiltIsGone(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, agreeing)
	image := noise(8)
	s.Ask(session, "first")
	s.Await(s.Post(session, object{"text": "second", "images": []any{harness.Call[object](s, "POST /api/blobs", image)["hash"]}}))
	body := func(session string, i int) harness.Response {
		return s.Do("GET /api/requests/"+requestsOf(s, session)[i].ID+"/body", nil)
	}
	equal(t, "in a fork", body(slash(s, session, "/fork").Session, 1).Body, string(k.Model.Requests()[1].Body))

	if err := os.Remove(filepath.Join(k.Home, "blobs", blob.Hash(image))); err != nil {
		t.Fatal(err)
	}
	refused(t, body(session, 1), http.StatusGone, "exactly")
	equal(t, "the request before the image", body(session, 0).Status, http.StatusOK)
	tamper(t, k, `UPDATE events SET body = replace(body, 'first', 'frost')`)
	refused(t, body(session, 0), http.StatusGone)
	for _, id := range []string{session + "-1", session + "-999", session, "x-y"} {
		refused(t, s.Do("GET /api/requests/"+id+"/body", nil), http.StatusNotFound)
	}
}

// guarantee: primer-is-not-history
func TestAPrimerIsNotHistory(t *testing.T) {
	t.Parallel()
	k, s, session := serveWithTitles(t, primer, summarising(agreeing))
	s.Ask(session, "one")
	awaitTitles(t, s, session, 1)
	s.Kill()
	s = k.Serve()
	s.Ask(session, "two")
	s.Await(slash(s, session, "/compact").RunID)
	s.Ask(session, "three")
	s.Ask(slash(s, session, "/fork").Session, "four")

	for i, r := range k.Model.Requests() {
		primed := strings.Count(string(r.Body), "PRIMED")
		if isTitle(r) || isSummary(r) {
			equal(t, fmt.Sprint("the primer in helper request ", i), primed, 0)
			continue
		}
		equal(t, fmt.Sprint("the primer in request ", i), fmt.Sprint(primed, r.Messages[0].Text, r.Messages[1].Role), "2Who are you, PRIMED?assistant")
	}
	equal(t, "requests", len(k.Model.Requests()), 6)
	s.Stop()
	events, _ := journal.Marshal(readJournal(t, k, session))
	if seen := k.Run("session", "show", "--json", session).Stdout + string(events); strings.Contains(seen, "PRIMED") {
		t.Error("the primer is in the transcript or the journal")
	}
}

// guarantee: prefix-is-stable
func TestEachRequestExtendsTheLast(t *testing.T) {
	t.Parallel()
	k, s, session := serveWithTitles(t, primer, obedient)
	s.Ask(session, "hello")
	s.Ask(session, doing("write", object{"path": "a", "content": "x"}, "bash", object{"command": "date; cat a"}))
	question := waiting(t, s, s.Send(session, doing("ask_user", object{"question": "?"})))
	s.Post(session, steer("meanwhile"))
	s.Kill()
	s = k.Serve()
	decide(s, question, "deny")
	slash(s, session, "/undo")
	slash(s, session, "/permission ask")
	s.Ask(session, "search the web and use the browser, 请画一张图")

	var previous *fakemodel.Request
	for i, r := range k.Model.Requests() {
		if isTitle(r) {
			continue
		}
		if previous != nil && (r.System != previous.System || !reflect.DeepEqual(r.Tools, previous.Tools) ||
			!reflect.DeepEqual(r.Messages[:len(previous.Messages)], previous.Messages)) {
			t.Errorf("request %d does not extend the one before:\n%s\n%s", i, previous.Body, r.Body)
		}
		previous = r
	}
}
