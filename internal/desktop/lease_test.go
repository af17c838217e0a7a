package desktop

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/journal"
)

// guarantee: physical-input-is-leased
func TestTheLeaseEndsWithItsRunOrItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var desk Desk
		try := func(session string, want error) {
			t.Helper()
			sent := false
			err := desk.lease.during(session, func() error { sent = true; return nil })
			if !errors.Is(err, want) || sent != (want == nil) {
				t.Fatalf("%s got %v, and sent=%v; want %v", session, err, sent, want)
			}
		}
		ended := journal.Event{Body: journal.Ended{Status: journal.Completed}}

		try("a", nil)
		desk.Observe("b", ended)
		try("b", errLeased)
		time.Sleep(leaseTime - time.Second)
		try("a", nil)
		time.Sleep(leaseTime - time.Second)
		try("b", errLeased)
		time.Sleep(time.Second)
		try("b", nil)
		try("a", errLeased)
		desk.Observe("b", ended)
		try("a", nil)
	})
}
