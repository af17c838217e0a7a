//go:build linux

package soak

import (
	"path/filepath"
	"strings"
	"sync"

	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

// A ledger is what the loads and the model know, to be held against what Keel has recorded.
type ledger struct {
	mu sync.Mutex
	// runs has each text that Keel has acknowledged or a platform holds for it, with its run where that is known.
	runs  map[string]string
	heard map[string]bool
	// unlisted has the sessions that are in no list of conversations.
	unlisted map[string]bool
}

func newLedger() ledger {
	return ledger{runs: map[string]string{}, heard: map[string]bool{}, unlisted: map[string]bool{}}
}

func (l *ledger) expect(text, run string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.runs[text] = run
}

func (l *ledger) include(session string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unlisted[session] = true
}

func (l *ledger) hasHeard(text string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.heard[text]
}

func (s *soak) hear(r *fakemodel.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	once := map[string]bool{}
	for _, message := range r.Messages {
		for line := range strings.SplitSeq(message.Text, "\n") {
			if _, isInput := s.runs[line]; isInput && once[line] {
				s.Errorf("a request holds %q twice", line)
			}
			if message.Role == fakemodel.User {
				once[line], s.heard[line] = true, true
			}
		}
	}
}

func (s *soak) turns(session string) []transcript.Turn {
	return list[transcript.Turn](s, "sessions/"+session+"/transcript")
}

// audit reads every transcript. Each input must be in one turn, and each effect must be that of one recorded call.
func (s *soak) audit() {
	for _, session := range list[journal.Session](s, "sessions") {
		s.include(session.ID)
	}
	inputs, commands := map[string][]string{}, map[string]transcript.CallStatus{}
	for session := range s.unlisted {
		for _, turn := range s.turns(session) {
			s.auditTurn(turn, inputs, commands)
		}
	}
	for text, run := range s.runs {
		if in := inputs[text]; len(in) != 1 || run != "" && in[0] != run {
			s.Errorf("%q, which was taken as %q, is in the runs %q", text, run, in)
		}
		if !s.heard[text] {
			s.Errorf("%q never reached the model", text)
		}
	}
	effects, unknown := s.effects(), 0
	for name, times := range effects {
		if times > 1 || commands[name] == "" {
			s.Errorf("the command of %s ran %d times, and is recorded as %q", name, times, commands[name])
		}
	}
	for name, status := range commands {
		if status == transcript.CallUnknown {
			unknown++
		} else if status == transcript.CallDone && effects[name] == 0 {
			s.Errorf("the command of %s has a receipt and no effect", name)
		}
	}
	if len(effects) == 0 {
		s.Error("no command ran")
	}
	s.Logf("seed %d: %d kills, %d sessions, %d inputs, %d commands, %d of unknown outcome", *seed, *kills, len(s.unlisted), len(s.runs), len(commands), unknown)
}

func (s *soak) auditTurn(turn transcript.Turn, inputs map[string][]string, commands map[string]transcript.CallStatus) {
	// A leader that is replaced while it reads reports is stopped.
	stopped := turn.Status == journal.Stopped && (strings.HasPrefix(turn.Input.Text, "hang ") || turn.Input.Reports != nil)
	if !stopped && (turn.Status != journal.Completed || turn.Input.Relayed == nil && !strings.Contains(turn.Answer, "re: ")) {
		s.Errorf("run %s of %q is %s with %q: %s", turn.RunID, turn.Input.Text, turn.Status, turn.Answer, turn.Error)
	}
	inputs[turn.Input.Text] = append(inputs[turn.Input.Text], turn.RunID)
	for _, step := range turn.Steps {
		if step.Kind == transcript.StepSteer {
			inputs[step.Text] = append(inputs[step.Text], turn.RunID)
		}
		c := step.Call
		if c == nil {
			continue
		}
		if c.Tool == "bash" {
			name := strings.Fields(c.Subject)[1]
			s.equal("an earlier call for "+name, commands[name], transcript.CallStatus(""))
			commands[name] = c.Status
		}
		if cutOff := c.Tool == "bash" && c.Status == transcript.CallUnknown; c.Status != transcript.CallDone && !cutOff && !stopped {
			s.Errorf("%s in %s is %s: %s", c.Tool, turn.RunID, c.Status, c.Result)
		}
	}
}

// workplaces are where commands run: for the API, for the team, and for the owner's chats.
func (s *soak) workplaces() []string {
	return []string{s.keel.Dir, s.teamDir(), filepath.Join(s.keel.Home, "workspace")}
}

func (s *soak) effects() map[string]int {
	times := map[string]int{}
	for _, dir := range s.workplaces() {
		for name := range strings.FieldsSeq(s.keel.Read(filepath.Join(dir, "effects"))) {
			times[name]++
		}
	}
	return times
}
