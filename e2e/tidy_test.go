//go:build linux

package e2e

import (
	"net/http"
	"testing"

	"keel/e2e/harness"
	"keel/internal/api"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/logs"
	"keel/internal/store"
)

func listedBy(s *harness.Server, query string) (ids []string) {
	for cursor := ""; ; {
		page := harness.Call[store.Page[journal.Session]](s, "GET /api/sessions?limit=1&cursor="+cursor+"&"+query, nil)
		for _, session := range page.Items {
			ids = append(ids, session.ID)
		}
		if cursor = page.Next; cursor == "" {
			return ids
		}
	}
}

func TestTrashingStopsAllOfASessionsWork(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, inOrder(call("ask_user", object{"question": "Which?"}), say("Back.")))
	waiting := s.Ask(session, "go")
	s.Post(session, object{"text": "unread", "mode": "steer"})
	queued := s.Send(session, "queued")

	trashed := harness.Call[journal.Session](s, "PATCH /api/sessions/"+session, object{"trashed": true, "pinned": true})
	equal(t, "its time in the trash", trashed.DeleteAt.Sub(trashed.TrashedAt), journal.TrashLife)
	equal(t, "approvals", len(harness.Call[store.Page[journal.Approval]](s, "GET /api/approvals", nil).Items), 0)
	for _, run := range []string{waiting.ID, queued, session + "-3"} {
		ends(t, s.Await(run), journal.Stopped, "")
	}
	refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "hi"}), http.StatusConflict, "in the trash")

	fork := harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", nil)
	equal(t, "the fork is pinned or trashed", fork.Pinned || fork.Trashed, false)
	ends(t, s.Ask(fork.ID, "hi"), journal.Completed, "Back.")
	s.Do("PATCH /api/sessions/"+session, object{"trashed": false})
	ends(t, s.Ask(session, "hi"), journal.Completed, "Back.")
}

func TestTidyingManySessions(t *testing.T) {
	t.Parallel()
	_, s, a := serve(t, echo)
	b, c, d := s.Session(), s.Session(), s.Session()
	tidy := func(body object) api.Tidied { return harness.Call[api.Tidied](s, "PATCH /api/sessions", body) }

	equal(t, "the outcome", tidy(object{"ids": []string{a, "gone", b}, "archived": true}),
		api.Tidied{Changed: []string{a, b}, Failed: map[string]string{"gone": `There is no session "gone".`}})
	tidy(object{"ids": []string{c}, "pinned": true})
	for query, want := range map[string][]string{"": {d, c}, "pinned=true": {c}, "pinned=false": {d}, "archived=true": {b, a}, "agent=other": nil} {
		equal(t, query, listedBy(s, query), want)
	}
	tidy(object{"ids": []string{c}, "trashed": true})
	tidy(object{"ids": []string{a}, "trashed": true})
	for query, want := range map[string][]string{"": {d}, "pinned=true": nil, "archived=true": {b}, "trashed=true": {a, c}} {
		equal(t, query, listedBy(s, query), want)
	}
	equal(t, "emptying", s.Do("DELETE /api/trash", nil).Status, http.StatusNoContent)
	refused(t, s.Do("GET /api/sessions/"+a, nil), http.StatusNotFound)
	equal(t, "what is left", append(listedBy(s, "archived=true"), listedBy(s, "")...), []string{b, d})
	refused(t, s.Do("PATCH /api/sessions", object{"ids": []string{d}}), http.StatusUnprocessableEntity, "Nothing is to change")
}

func TestTheLogIsReadAsRecords(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	_, s, session := serve(t, inOrder(fakemodel.Reply{Fail: fakemodel.Quota}))
	run := s.Ask(session, "hi")
	records := harness.Call[logs.LogPage](s, "GET /api/logs?level=warn&q=RUN+failed", nil).Items
	equal(t, "the fields", records[0].Fields, []logs.LogField{{Name: "run", Value: run.ID}, {Name: "error", Value: run.Error}})
	refused(t, s.Do("GET /api/logs?cursor=nonsense", nil), http.StatusUnprocessableEntity, "not a cursor")
}
