//go:build linux

package channels

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"keel/internal/channel"
	"keel/internal/fakemodel"
)

var (
	kills = flag.Int("kills", 30, "how often the soak kills Keel on each platform")
	seed  = flag.Uint64("seed", 1, "the seed of the soak's kills and load")
)

// Neither platform can drop a repeated send, so only Keel's own records keep repeats marked.
//
// guarantee: cursor-moves-with-input, not-sent-is-not-done
func TestSoak(t *testing.T) {
	script := func(r *fakemodel.Request) fakemodel.Reply {
		reply := fakemodel.Steps(fakemodel.Call("glob", object{"pattern": "*"}), fakemodel.Say("re: "+words(r)))(r)
		reply.Pace = 5 * time.Millisecond
		return reply
	}
	on(t, []string{"telegram", "wechat"}, script, func(w *world) {
		people := []string{w.owner}
		for n := 2; n <= 24; n++ {
			people = append(people, w.Person(n))
		}
		w.settings["allow"] = people[1:]
		// The platform counts against a message from when it is sent, and Keel from when it hears of it.
		w.excused = "more than 10 sends for one message"
		w.start()
		random, sent := rand.New(rand.NewPCG(*seed, 0)), map[string][]string{}
		for kill := range *kills {
			// Most kills come within moments of a message, while it is being stored, answered or sent.
			for n := range 1 + random.IntN(4) {
				time.Sleep(time.Duration(random.Int64N(int64(150 * time.Millisecond))))
				person, text := people[random.IntN(len(people))], fmt.Sprintf("message %d of round %d.", n, kill)
				sent[person] = append(sent[person], text)
				w.Say(said{From: person, Text: text})
			}
			if time.Sleep(time.Duration(random.Int64N(int64(60 * time.Millisecond)))); kill%3 == 0 {
				w.awaitSend(people)
			}
			w.server.Kill()
			w.server = w.keel.Serve()
		}
		w.drain(people)
		messages, marked, givenUp := 0, 0, 0
		for person, texts := range sent {
			for _, text := range texts {
				copies := w.outcome(person, "re: "+text)
				if messages, marked = messages+1, marked+len(w.showing(person, repeatMark+"\n\nre: "+text)); copies == 0 {
					givenUp++
				}
			}
		}
		w.Logf("seed %d: %d kills, %d messages, %d marked repeats, %d shown as undelivered", *seed, *kills, messages, marked, givenUp)
	})
}

// awaitSend returns as soon as the platform has taken a message, when Keel may not know that yet.
func (w *world) awaitSend(people []string) {
	count := func() (n int) {
		for _, person := range people {
			n += len(w.Seen(person))
		}
		return n
	}
	for before, began := count(), time.Now(); count() == before && time.Since(began) < 500*time.Millisecond; {
		time.Sleep(50 * time.Microsecond)
	}
}

// drain waits until every person's last message is answered, and so all before it.
// Where an allowance has run out, they ask for more.
func (w *world) drain(people []string) {
	for _, person := range people {
		w.Say(said{From: person, Text: "the last"})
	}
	asked := map[string]bool{}
	for _, person := range people {
		w.until(person+" has every answer", func() bool {
			for _, d := range list[channel.Delivery](w, "deliveries?limit=200") {
				if d.State != "held" {
					continue
				}
				if place := fmt.Sprint(d.Chat, len(w.Seen(d.Chat))); !asked[place] {
					asked[place] = true
					w.Say(said{From: d.Chat, Text: "/more"})
				}
			}
			return len(w.showing(person, "re: the last")) > 0
		})
	}
}

// outcome counts the copies of an answer. There may be none only if kills cut both of its sends, and Keel says so.
func (w *world) outcome(person, answer string) int {
	w.Helper()
	copies := w.showing(person, answer)
	unmarked := len(slices.DeleteFunc(slices.Clone(copies), func(s seen) bool { return strings.Contains(s.Text, repeatMark) }))
	if unmarked > 1 || len(copies) > unmarked+1 {
		w.Errorf("%q came as %q", answer, texts(copies))
	}
	if len(copies) == 0 && !slices.ContainsFunc(list[channel.Delivery](w, "deliveries?limit=200"), func(d channel.Delivery) bool {
		return d.Text == answer && d.State == "failed" && strings.Contains(d.Error, "sent twice")
	}) {
		w.Errorf("%q never came", answer)
	}
	return len(copies)
}
