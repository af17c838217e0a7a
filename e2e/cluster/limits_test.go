//go:build linux

package cluster_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/store/pgtest"
)

func TestAFullNodeLeavesWorkToAnother(t *testing.T) {
	c, a, b := pair(t, "runs = 1")
	runs := []string{a.Send(a.Session(), "hold"), a.Send(a.Session(), "hold"), a.Send(a.Session(), "hold")}
	c.keel.AwaitRequests(2)
	c.equal("what each drives", []float64{metric(a, "keel_sessions_running"), metric(b, "keel_sessions_running")}, []float64{1, 1})
	c.eventually("the third is queued", func() bool { return metric(a, "keel_queue_depth") == 1 })
	c.equal("the requests", len(c.keel.Model.Requests()), 2)
	close(c.gate)
	for _, run := range runs {
		c.equal("a run", a.Await(run).Status, journal.Completed)
	}
	c.equal("the waits that were timed", metric(a, "keel_queue_wait_seconds_count")+metric(b, "keel_queue_wait_seconds_count") >= 2, true)
}

func TestOneSendersFloodKeepsNobodyElseWaiting(t *testing.T) {
	c := newCluster(t, pgtest.Shared(), "runs = 1")
	a := c.node("a")
	chat := c.addBot(a)
	chatter := a.Session()
	runs := []string{a.Send(chatter, "hold")}
	c.keel.AwaitRequests(1)
	for i := range 12 {
		runs = append(runs, a.Send(a.Session(), fmt.Sprint("flood ", i)), a.Send(chatter, fmt.Sprint("chatter ", i)))
	}
	chat.say("polite")
	c.eventually("all are queued", func() bool { return metric(a, "keel_queue_depth") >= 13 })
	close(c.gate)
	for _, run := range runs {
		a.Await(run)
	}
	c.eventually("the chat is answered", func() bool { return chat.count("polite") == 1 })
	turn := slices.IndexFunc(c.keel.Model.Requests(), func(r *fakemodel.Request) bool { return strings.Contains(r.LastUser(), "polite") })
	if turn > 8 {
		t.Errorf("it came after %d of the 24 others", turn-1)
	}
}
