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
		for n := 2; n <= 12; n++ {
			people = append(people, w.Person(n))
		}
		w.settings["allow"] = people[1:]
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
			time.Sleep(time.Duration(random.Int64N(int64(60 * time.Millisecond))))
			w.server.Kill()
			w.server = w.keel.Serve()
		}
		messages, marked, doubted := 0, 0, 0
		for person, texts := range sent {
			for _, text := range texts {
				copies, given := w.outcome(person, "re: "+text)
				messages, marked = messages+1, marked+copies
				if given {
					doubted++
				}
			}
		}
		w.Logf("seed %d: %d kills, %d messages, %d marked repeats, %d shown as undelivered", *seed, *kills, messages, marked, doubted)
	})
}

// outcome checks one answer. It may be missing only if kills cut both of its sends, and Keel says so.
func (w *world) outcome(person, answer string) (marked int, givenUp bool) {
	w.Helper()
	w.until(answer+" has arrived", func() bool {
		if len(w.showing(person, answer)) > 0 {
			return true
		}
		givenUp = slices.ContainsFunc(list[channel.Delivery](w, "deliveries?limit=200"), func(d channel.Delivery) bool {
			return d.Text == answer && d.State == "failed" && strings.Contains(d.Error, "sent twice")
		})
		return givenUp
	})
	w.settle()
	copies := w.showing(person, answer)
	plain := len(slices.DeleteFunc(slices.Clone(copies), func(s seen) bool { return strings.Contains(s.Text, repeatMark) }))
	if marked = len(copies) - plain; plain > 1 || marked > 1 {
		w.Errorf("%q came as %q", answer, texts(copies))
	}
	return marked, givenUp
}
