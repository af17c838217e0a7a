package engine

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/journal"
)

func TestTheTrashKeepsASessionForThirtyDays(t *testing.T) {
	const day = 24 * time.Hour
	for _, quiet := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			a := newAgent(t, nil)
			a.Quiet, a.Forget = quiet, func(_, _ string, _ bool) error { return nil }
			a.Purge = func(context.Context) error { return nil }
			go a.SweepTrash(t.Context())
			trash := func(id string, on bool) {
				if err := a.Change(t.Context(), id, journal.Changed{Trashed: &on}); err != nil {
					t.Fatal(err)
				}
			}
			exists := func(id string) bool { _, err := a.Journal.Session(t.Context(), id); return err == nil }

			restored := must(a.Create(t.Context(), Spec{}))
			trash(a.session, true)
			trash(restored, true)
			time.Sleep(29 * day)
			trash(a.session, true) // Its time does not start again.
			trash(restored, false)
			time.Sleep(day + sweepEvery)
			if exists(a.session) != quiet || !exists(restored) {
				t.Errorf("quiet %t: the trashed one exists: %t; the restored one: %t", quiet, exists(a.session), exists(restored))
			}
		})
	}
}
