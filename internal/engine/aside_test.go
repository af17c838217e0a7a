package engine

import (
	"testing"
	"testing/synctest"

	"keel/internal/journal"
	"keel/internal/model"
)

// guarantee: forget-means-gone
func TestNoCopyOfATurnIsSentOnceItIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAgent(t, func(int, bool) (model.Reply, error) { return says("ok") })
		run := must(a.Submit(t.Context(), a.session, journal.Input{Text: "a secret"})).Run
		synctest.Wait()
		q := Question{Purpose: journal.ForReflection, Text: "a secret", ReadAt: must(a.Journal.Session(t.Context(), a.session)).Seq}
		must(a.Aside(t.Context(), a.session, q))
		if err := a.Erase(t.Context(), run); err != nil {
			t.Fatal(err)
		}
		if _, err := a.Aside(t.Context(), a.session, q); err == nil || len(a.model.requests) != 2 {
			t.Errorf("got the error %v after %d requests", err, len(a.model.requests))
		}
	})
}
