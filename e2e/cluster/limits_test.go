//go:build linux

package cluster_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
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
		runs = append(runs, a.Send(a.Session(), fmt.Sprint("flood ", i)), a.Send(chatter, fmt.Sprint("slowly ", i)))
	}
	chat.say("polite")
	c.eventually("the chat's message is queued", func() bool {
		return slices.ContainsFunc(harness.List[journal.Session](a, "sessions"), func(s journal.Session) bool { return s.Channel != "" && s.Busy })
	})
	close(c.gate)
	for _, run := range runs {
		a.Await(run)
	}
	c.eventually("the chat is answered", func() bool { return chat.count("polite") == 1 })
	var ahead string
	for _, r := range c.keel.Model.Requests() {
		if strings.Contains(r.LastUser(), "polite") {
			break
		}
		ahead += r.LastUser()
	}
	// How many of one session's runs get in depends on how soon the queue is read; that it gives way does not.
	if floods, runs := strings.Count(ahead, "flood"), strings.Count(ahead, "slowly"); floods > 3 || runs == 12 {
		t.Errorf("it came after %d of 12 sessions, and %d of another's 12 runs", floods, runs)
	}
}
