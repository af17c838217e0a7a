//go:build linux

package channels

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/qq/fakeqq"
	"keel/internal/fakemodel"
)

// inParts returns an answer that takes n messages of 4,000 characters.
func inParts(n int) (answer string) {
	for i := range n {
		answer += fmt.Sprintf("Part %d.%s\n\n", i+1, strings.Repeat(" word", 700))
	}
	return answer
}

func (w *world) awaitHeld() {
	w.Helper()
	w.until("a delivery is held", func() bool {
		return slices.ContainsFunc(list[channel.Delivery](w, "deliveries"), func(d channel.Delivery) bool { return d.State == "held" })
	})
}

// partsOnceInOrder returns when the last of n has come.
func (w *world) partsOnceInOrder(n int) {
	w.Helper()
	for i := range n {
		w.await(w.owner, fmt.Sprintf("Part %d.", i+1))
	}
	for i, part := range w.showing(w.owner, "Part ") {
		w.holds("a part", part.Text, fmt.Sprintf("Part %d.", i+1))
	}
}

func TestProgressLeavesWeChatsAllowanceToTheAnswer(t *testing.T) {
	const calls, parts = 15, 7
	t.Parallel()
	for _, level := range []string{"off", "brief", "full"} {
		finish := make(chan struct{})
		script := func(r *fakemodel.Request) fakemodel.Reply {
			if r.Step() < calls {
				return fakemodel.Call("write", object{"path": fmt.Sprint("note", r.Step()), "content": "a"})
			}
			return fakemodel.Reply{Text: inParts(parts), Hold: finish}
		}
		t.Run(level, func(t *testing.T) {
			on(t, []string{"wechat"}, script, func(w *world) {
				w.settings["progress"] = level
				w.start()
				w.tell("work")
				w.keel.AwaitRequests(calls + 1)
				// Typing is shown each five seconds, so by its fifth a note of progress has been due.
				for n := range 5 {
					w.until("typing is shown again", func() bool { return w.Typed() > n })
				}
				if notes := w.Seen(w.owner); (len(notes) > 0) != (level == "full") {
					w.Errorf("progress was %q", texts(notes))
				}
				close(finish)
				w.partsOnceInOrder(parts)
			})
		})
	}
}

func TestAnAnswerBeyondWeChatsAllowanceResumesOnAnyMessage(t *testing.T) {
	on(t, []string{"wechat"}, longIfAsked(12), func(w *world) {
		w.start()
		w.tell("long")
		w.partsOnceInOrder(10)
		w.awaitHeld()
		w.holds("the last that was allowed", w.await(w.owner, "Part 10.").Text[3000:], "/more")
		w.server.Kill()
		w.server = w.keel.Serve()
		w.ask("next")
		if all := w.Seen(w.owner); len(all) != 13 || !strings.Contains(all[12].Text, "re: next") {
			w.Errorf("the new answer is not the last of 13")
		}
		w.partsOnceInOrder(12)
	})
}

func longIfAsked(parts int) fakemodel.Script {
	return func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "long" {
			return fakemodel.Say(inParts(parts))
		}
		return obedient(r)
	}
}

func TestQQsWindowsHoldAnAnswerUnlessTheBotMayWriteUnprompted(t *testing.T) {
	on(t, []string{"qq"}, longIfAsked(6), func(w *world) {
		fake := w.Fake.(*fakeqq.Server)
		w.start()
		fake.Set(fakeqq.Policy{Delay: 6 * time.Minute})
		w.ask("within the hour")

		w.Say(said{From: w.owner, InGroup: true, Mention: true, Text: "past five minutes"})
		w.awaitHeld()
		fake.Set(fakeqq.Policy{})
		w.Say(said{From: w.owner, InGroup: true, Mention: true, Text: "／更多"})
		w.await(group, "re: past five minutes")
		w.settle()

		fake.Set(fakeqq.Policy{Delay: 2 * time.Hour, Proactive: true})
		w.tell("long")
		w.partsOnceInOrder(6)
	})
}

func TestAnUnpromptedSendThatFailsGivesNoReplyBack(t *testing.T) {
	on(t, []string{"qq"}, longIfAsked(5), func(w *world) {
		w.start()
		w.tell("long")
		w.awaitHeld()
		w.Fake.(*fakeqq.Server).Set(fakeqq.Policy{Proactive: true})
		w.do("POST /api/deliveries/" + list[channel.Delivery](w, "deliveries")[0].ID + "/retry")
		w.partsOnceInOrder(5)
	})
}
