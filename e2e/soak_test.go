//go:build linux

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

var (
	kills = flag.Int("kills", 30, "how often the soak kills Keel")
	seed  = flag.Uint64("seed", 1, "the seed of the soak's kills and load")
)

// A soak is several clients that keep sending while Keel keeps dying.
type soak struct {
	t      *testing.T
	keel   *harness.Keel
	server atomic.Pointer[harness.Server]
	over   atomic.Bool

	mu sync.Mutex
	// sent has each session's acknowledged texts, and runs the run of each text.
	sent map[string][]string
	runs map[string]string
}

// soakScript leaves each message's name in a file, by a command that is not safe to repeat.
func soakScript(r *fakemodel.Request) fakemodel.Reply {
	name := words(r)
	session, _, _ := strings.Cut(name, "_m")
	reply := steps(
		call("glob", object{"pattern": "effects"}).Call("bash", object{"command": "echo " + name + " >> effects; sleep 0.01"}),
		call("write", object{"path": session, "content": name}).Call("read", object{"path": session}),
		say("re: "+name),
	)(r)
	reply.Pace = time.Millisecond
	return reply
}

// guarantee: accepted-is-durable, no-blind-replay, every-run-ends
func TestSoak(t *testing.T) {
	s := &soak{t: t, keel: harness.New(t, soakScript), sent: map[string][]string{}, runs: map[string]string{}}
	s.server.Store(s.keel.Serve())
	var clients sync.WaitGroup
	for i := range uint64(6) {
		clients.Go(func() { s.client(i, rand.New(rand.NewPCG(*seed, i))) })
	}
	random := rand.New(rand.NewPCG(*seed, 99))
	for range *kills {
		time.Sleep(time.Duration(random.Int64N(int64(400 * time.Millisecond))))
		s.server.Load().Kill()
		if random.IntN(4) == 0 { // Sometimes it dies while it starts, too.
			early := s.keel.Command("serve", "--listen", "127.0.0.1:0")
			wait := harness.Start(t, early)
			time.Sleep(time.Duration(random.Int64N(int64(25 * time.Millisecond))))
			_ = early.Process.Kill()
			wait()
		}
		s.server.Store(s.keel.Serve())
	}
	s.over.Store(true)
	clients.Wait()
	s.check()
}

func (s *soak) client(id uint64, random *rand.Rand) {
	for n := 0; !s.over.Load(); n++ {
		key := fmt.Sprintf("c%d_s%d", id, n)
		session := s.insist("POST /api/sessions", object{"key": key, "dir": s.keel.Dir})["id"].(string)
		for turn := range 6 {
			text := fmt.Sprintf("%s_m%d", key, turn)
			mode := []string{"queue", "queue", "steer"}[random.IntN(3)]
			run := s.insist("POST /api/sessions/"+session+"/messages", object{"text": text, "id": text, "mode": mode})["run_id"].(string)
			s.mu.Lock()
			s.sent[session], s.runs[text] = append(s.sent[session], text), run
			s.mu.Unlock()
			if random.IntN(2) == 0 || turn == 5 {
				s.insist("GET /api/runs/"+run+"?wait=30s", nil)
			}
		}
	}
}

// insist repeats a request until some Keel answers it.
func (s *soak) insist(route string, body any) (answer object) {
	for ; s.t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
		if response, err := harness.Try(s.server.Load().Request(route, body)); err == nil {
			if response.Status >= http.StatusMultipleChoices || json.Unmarshal([]byte(response.Body), &answer) != nil {
				s.t.Errorf("%s: %d %s", route, response.Status, response.Body)
				break
			}
			return answer
		}
	}
	return object{"id": "none", "run_id": "none"}
}

func (s *soak) check() {
	t, server := s.t, s.server.Load()
	for _, run := range s.runs {
		if ended := server.Await(run); ended.Status != journal.Completed || !strings.Contains(ended.Answer, "re: ") {
			t.Errorf("run %s is %s with %q: %s", run, ended.Status, ended.Answer, ended.Error)
		}
	}
	effects, heard := map[string]int{}, map[string]bool{}
	for name := range strings.FieldsSeq(s.keel.Read("effects")) {
		if effects[name]++; effects[name] > 1 {
			t.Errorf("the command of %s ran twice", name)
		}
	}
	for _, request := range s.keel.Model.Requests() {
		once := map[string]bool{}
		for word := range strings.FieldsSeq(said(request)) {
			if _, isInput := s.runs[word]; isInput && once[word] {
				t.Errorf("a request holds %s twice", word)
			}
			once[word], heard[word] = true, true
		}
	}
	unknown := 0
	for session, sent := range s.sent {
		unknown += s.checkSession(server.Turns(session), sent, effects)
		for _, text := range sent {
			if !heard[text] {
				t.Errorf("%s never reached the model", text)
			}
		}
	}
	if len(effects) == 0 {
		t.Error("no command ran")
	}
	equal(t, "the doctor's verdict", harness.Call[object](server, "POST /api/doctor", nil)["ok"], any(true))
	t.Logf("seed %d: %d kills, %d inputs, %d commands, %d of unknown outcome", *seed, *kills, len(s.runs), len(effects), unknown)
}

func (s *soak) checkSession(turns []transcript.Turn, sent []string, effects map[string]int) (unknown int) {
	var recorded []string
	for _, turn := range turns {
		for _, text := range append(texts(turn, transcript.StepSteer), turn.Input.Text) {
			recorded = append(recorded, text)
			equal(s.t, "the run of "+text, turn.RunID, s.runs[text])
		}
		for _, c := range calls(turn) {
			switch {
			case c.Tool == "bash" && c.Status == transcript.CallUnknown:
				unknown++
			case c.Status != transcript.CallDone:
				s.t.Errorf("%s in %s is %s: %s", c.Tool, turn.RunID, c.Status, c.Result)
			case c.Tool == "bash" && effects[strings.Fields(c.Subject)[1]] != 1:
				s.t.Errorf("%q has a receipt and no effect", c.Subject)
			}
		}
	}
	slices.Sort(recorded)
	equal(s.t, "inputs", recorded, sent)
	return unknown
}
