//go:build linux

package channels

import (
	"slices"
	"strings"
	"testing"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/journal"
)

const repeatMark = "(Possibly a repeat)"

// guarantee: cursor-moves-with-input
func TestEachMessageIsAnsweredOnce(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		id := w.tell("first")
		w.await(w.owner, "re: first")
		w.Redeliver(id)
		w.ask("second")
		w.settle()
		w.server.Kill()
		w.tell("while away")
		w.Redeliver(id)
		w.server = w.keel.Serve()
		w.ask("third")
		for _, text := range []string{"first", "second", "while away"} {
			w.once(w.owner, "re: "+text)
		}
	})
}

// guarantee: not-sent-is-not-done
func TestRepliesWaitOutARateLimitInOrder(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.settings["progress"] = "off"
		w.start()
		w.Fail(3, channeltest.Limited)
		w.tell("first")
		w.until("the reply shows as pending", func() bool {
			return slices.ContainsFunc(list[channel.Delivery](w, "deliveries"), func(d channel.Delivery) bool { return d.Error != "" })
		})
		w.tell("second")
		w.await(w.owner, "re: second")
		if got := texts(w.showing(w.owner, "re: ")); !slices.Equal(got, []string{"re: first", "re: second"}) {
			w.Errorf("the chat shows %q", got)
		}
	})
}

func TestALostResponseLeavesNoUnmarkedRepeat(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.Fail(1, channeltest.Lost)
		w.ask("first")
		w.settle()
		want := []bool{false, true}
		if w.Traits().Dedup {
			want = want[:1]
		}
		if !slices.EqualFunc(w.showing(w.owner, "re: first"), want, func(s seen, marked bool) bool { return strings.Contains(s.Text, repeatMark) == marked }) {
			w.Errorf("the copies are not marked as %v", want)
		}
	})
}

// guarantee: not-sent-is-not-done
func TestARefusedReplyShowsAsUndeliveredAndBlocksNothing(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.Fail(1, channeltest.Blocked)
		w.tell("first")
		var owed channel.Delivery
		w.until("the reply shows as undelivered", func() bool {
			return slices.ContainsFunc(list[channel.Delivery](w, "deliveries"), func(d channel.Delivery) bool { owed = d; return d.State != "pending" })
		})
		if turn := w.server.Turns(owed.SessionID)[0]; owed.Text != "re: first" || owed.Error == "" || turn.Status != journal.Completed || turn.Answer != owed.Text {
			w.Errorf("the delivery is %+v, and its turn %+v", owed, turn)
		}
		w.ask("second")
		if owed.State != "held" { // That has gone out by now.
			w.server.Do("POST /api/deliveries/"+owed.ID+"/retry", nil)
		}
		w.await(w.owner, "re: first")
	})
}

func TestASilentConnectionIsReplaced(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.ask("before")
		w.Hang()
		w.ask("after")
	})
}

func TestEndedCredentialsShowAndNewOnesTakeEffect(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.ask("first")
		w.settle()
		w.Rotate(true)
		if w.awaitState(channel.NeedsLogin); w.account().Error == "" {
			w.Error("no reason is given")
		}
		w.configure()
		w.awaitState(channel.Online)
		w.holds("the same bot's request", string(w.ask("second").Body), "re: first")
		w.settle()

		// Another bot's ids and cursors start again, and must not be taken for repeats.
		w.Rotate(false)
		w.awaitState(channel.NeedsLogin)
		w.configure()
		w.awaitState(channel.Online)
		w.lacks("another bot's request", string(w.ask("third").Body), "re: first")
	})
}
