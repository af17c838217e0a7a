package view

import (
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/transcript"
)

// The steps that a story has besides a transcript's.
const (
	StepInput  transcript.StepKind = "input"
	StepAnswer transcript.StepKind = "answer"
	// StepSpeaker names the work that a relayed turn comes from, and StepPlain is its text if that is not Markdown.
	StepSpeaker transcript.StepKind = "speaker"
	StepPlain   transcript.StepKind = "plain"
)

// A Story tells a turn to a terminal, where what is printed cannot be taken
// back: it hands out each step once, in reading order, when it can no longer change.
type Story struct {
	transcript.Turn
	// Pending are the steps that have not been handed out.
	Pending []transcript.Step

	// finals are the parts of the answer that are steps already.
	finals []string
	// asking is set while a reply is arriving, and released once it is being printed.
	asking, released bool
}

// StoryOf begins with a turn as it stands.
func StoryOf(turn transcript.Turn) *Story {
	s := &Story{Turn: turn}
	s.open()
	s.add(turn.Steps)
	s.closeIfEnded()
	last := len(s.Pending) - 1 // A turn does not say that a request is out, but nothing else can be going on.
	s.asking = s.Status == journal.Running && s.Pending[last].Kind != transcript.StepSteer && !Unfinished(s.Pending[last])
	return s
}

// Apply takes in one of the turn's updates.
func (s *Story) Apply(u transcript.Update) {
	s.Turn.Apply(u)
	switch u.Type {
	case "input":
		if u.Input != nil {
			s.open()
		}
		s.add(u.Steps)
	case "request":
		s.asking, s.released = true, false
	case "reply", "failure":
		s.addReply(u)
	default:
		s.add(u.Steps)
	}
	if u.Status != "" {
		s.closeIfEnded()
	}
}

func (s *Story) open() {
	if s.Input.ByAgent {
		s.add(fromAgent(s.Input))
		return
	}
	kind := StepInput
	if s.Input.Relayed != nil {
		kind = StepSpeaker
	}
	s.add([]transcript.Step{{Kind: kind, Text: s.Input.Text, Images: s.Input.Images}})
}

// add leaves out a note that is waiting already, as each retry brings the same one.
func (s *Story) add(steps []transcript.Step) {
	for _, step := range steps {
		same := func(other transcript.Step) bool { return other.Kind == transcript.StepNote && other.Text == step.Text }
		if step.Kind != transcript.StepNote || !slices.ContainsFunc(s.Pending, same) {
			s.Pending = append(s.Pending, step)
		}
	}
}

// addReply puts a reply before the steers that it came too early to see.
func (s *Story) addReply(u transcript.Update) {
	end := len(s.Pending)
	for s.asking && end > 0 && s.Pending[end-1].Kind == transcript.StepSteer {
		end--
	}
	unseen := slices.Clone(s.Pending[end:])
	s.Pending, s.asking = s.Pending[:end], false
	if s.add(u.Steps); u.Final != "" {
		s.finals = append(s.finals, u.Final)
		s.Pending = append(s.Pending, transcript.Step{Kind: StepAnswer, Text: u.Final})
	}
	s.add(unseen)
}

// closeIfEnded drops the notes that the error repeats, and adds what is left of the answer.
func (s *Story) closeIfEnded() {
	if s.Status.Open() {
		return
	}
	s.Pending = slices.DeleteFunc(s.Pending, func(step transcript.Step) bool {
		return step.Kind == transcript.StepNote && strings.Contains(s.Error, step.Text)
	})
	rest := s.Answer
	for _, final := range s.finals {
		rest = strings.Replace(rest, strings.TrimSpace(final), "", 1)
	}
	kind := StepAnswer
	if s.Input.Relayed != nil && s.Input.Relayed.Plain {
		kind = StepPlain
	}
	if strings.TrimSpace(rest) != "" {
		s.Pending = append(s.Pending, transcript.Step{Kind: kind, Text: rest})
	}
}

// Unfinished reports whether a step is a call that has no outcome yet.
func Unfinished(step transcript.Step) bool {
	return step.Call != nil && slices.Contains([]transcript.CallStatus{transcript.CallPending, transcript.CallWaiting, transcript.CallRunning}, step.Call.Status)
}

// Release stops holding back notes, so that the reply in progress can be printed after them.
func (s *Story) Release() { s.released = true }

// Settled hands out the steps that are ready to be printed.
func (s *Story) Settled() []transcript.Step {
	n := 0
	for n < len(s.Pending) && (!s.Status.Open() || s.isSettled(n)) {
		n++
	}
	settled := s.Pending[:n:n]
	s.Pending = s.Pending[n:]
	return settled
}

func (s *Story) isSettled(i int) bool {
	switch step := s.Pending[i]; step.Kind {
	case transcript.StepCall:
		return !Unfinished(step)
	case transcript.StepSteer:
		return !s.asking
	case transcript.StepNote: // It may yet become the run's error, unless the work has gone on.
		return s.released || slices.ContainsFunc(s.Pending[i:], func(later transcript.Step) bool { return later.Call != nil })
	}
	return true
}
