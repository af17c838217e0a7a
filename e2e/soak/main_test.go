//go:build linux

// Package soak puts the built binary under every kind of work at once, kills it again and again, and then
// holds what happened against what was acknowledged. With no kills, it watches that nothing grows.
package soak

import (
	"context"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
)

var (
	length = flag.Duration("length", 6*time.Second, "how long Keel is up, in all")
	kills  = flag.Int("kills", 30, "how often it is killed; with 0 its growth is watched, which needs a length of 10m")
	pace   = flag.Duration("pace", 50*time.Millisecond, "the mean pause between the rounds of each load")
	seed   = flag.Uint64("seed", 1, "the seed of the kills and the load")
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// A load is one kind of work, done in rounds by one goroutine.
type load interface {
	round(n int, random *rand.Rand)
}

// A lasting load has work that outlives its rounds. check waits until that is over, and judges it.
type lasting interface{ check() }

// A soak is one Keel that keeps dying, and what has been asked of it.
type soak struct {
	*testing.T
	ledger
	keel   *harness.Keel
	server atomic.Pointer[harness.Server]
	// helpers are those that each Keel had when it ended.
	helpers []process
	// loaded ends when no more rounds are to begin.
	loaded context.Context
}

// guarantee: accepted-is-durable, no-blind-replay, every-run-ends, cursor-moves-with-input, not-sent-is-not-done
// guarantee: slot-fires-once, report-arrives-once, approval-matches-by-id
func TestSoak(t *testing.T) {
	loaded, unload := context.WithCancel(t.Context())
	s := &soak{T: t, ledger: newLedger(), keel: harness.Bare(t), loaded: loaded}
	s.keel.Model = harness.Fake(t, fakemodel.Config{Script: s.script, Forgetful: true})
	chats := s.openChats()
	s.server.Store(s.keel.Serve())
	loads := []load{sessions{s, "a"}, sessions{s, "b"}, sessions{s, "c"}, approvals{s, chats[0]}, stops{s}, automations{s}, s.openTeam()}
	for _, c := range chats {
		loads = append(loads, c)
	}

	var working sync.WaitGroup
	for i, l := range loads {
		working.Go(func() {
			for n, random := 0, dice(i); loaded.Err() == nil; n++ {
				l.round(n, random)
				s.pause(random, *pace)
			}
		})
	}
	if *kills == 0 {
		s.watchGrowth()
	}
	for n, random := 0, dice(len(loads)); n < *kills; n++ {
		if s.pause(random, *length/time.Duration(*kills)); n%3 == 0 {
			chats[random.IntN(len(chats))].awaitSend(n, random)
		}
		s.restart(random)
	}
	unload()
	working.Wait()
	for _, l := range loads {
		if l, ok := l.(lasting); ok {
			l.check()
		}
	}
	s.audit()
	s.checkRemains()
}

func dice(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }

func (s *soak) pause(random *rand.Rand, mean time.Duration) {
	select {
	case <-time.After(time.Duration(random.Int64N(int64(2*mean) + 1))):
	case <-s.loaded.Done():
	}
}

func (s *soak) restart(random *rand.Rand) {
	s.helpers = append(s.helpers, s.children()...)
	s.server.Load().Kill()
	if random.IntN(4) == 0 { // Sometimes it dies while it starts, too.
		early := s.keel.Command("serve", "--listen", "127.0.0.1:0")
		wait := harness.Start(s, early)
		s.pause(random, 25*time.Millisecond)
		_ = early.Process.Kill()
		wait()
	}
	s.server.Store(s.keel.Serve())
}

// insist repeats a request until some Keel answers it, which must be with success or an excused status.
func insist[T any](s *soak, route string, body any, excused ...int) (answer T) {
	for ; s.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
		response, err := harness.Try(s.server.Load().Request(route, body))
		if err != nil {
			continue
		}
		if !slices.Contains(excused, response.Status) && (response.Status >= http.StatusMultipleChoices || json.Unmarshal([]byte(response.Body), &answer) != nil) {
			s.Errorf("%s: %d %s", route, response.Status, response.Body)
		}
		break
	}
	return answer
}

// open returns the session with a key.
func (s *soak) open(key string) string {
	return insist[struct{ ID string }](s, "POST /api/sessions", object{"key": key, "dir": s.keel.Dir}).ID
}

// send returns the run of a text, once that is acknowledged.
func (s *soak) send(session, text, mode string) string {
	run := insist[struct {
		ID string `json:"run_id"`
	}](s, "POST /api/sessions/"+session+"/messages", object{"text": text, "id": text, "mode": mode}).ID
	s.expect(text, run)
	return run
}

// await returns a run once it has ended, or waits for the user.
func (s *soak) await(run string) engine.Run {
	return insist[engine.Run](s, "GET /api/runs/"+run+"?wait="+harness.Patience.String(), nil)
}

// until is for the checks, when Keel is killed no more.
func (s *soak) until(what string, holds func() bool) {
	s.Helper()
	harness.Eventually(s, what, holds)
}

func list[T any](s *soak, path string) []T { return harness.List[T](s.server.Load(), path) }

func (s *soak) equal(what string, got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}
