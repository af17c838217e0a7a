//go:build linux

package e2e

import (
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestUsageUpToADayLongPast(t *testing.T) {
	t.Parallel()
	k := harness.New(t, agreeing)
	k.Run("ask", "hi")
	tamper(t, k, `UPDATE usage SET day = '2020-03-10'`)
	contains(t, "the report", k.Run("usage", "--to", "2020-03-31").Stdout, "2020-03-10")
}

func TestASummaryThatIsRefusedIsNotCounted(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, inOrder(say("ok"), fakemodel.Reply{Fail: fakemodel.Quota}))
	s.Ask(session, "hi")
	s.Await(slash(s, session, "/compact").RunID)
	contains(t, "the report", k.Run("usage").Stdout, " 1×")
}
