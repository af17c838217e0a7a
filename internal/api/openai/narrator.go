package openai

import (
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/transcript"
)

// Text is held back until it is known to be final, or is longer or slower than
// a sentence on the way to a tool call usually is.
const (
	holdBytes = 240
	holdTime  = time.Second
)

// A narrator turns a run into the two texts of a stream, which can take nothing
// back: the answer as content, and the way there as reasoning.
type narrator struct {
	say func(field, text string)
	// draft is the text of the reply that is arriving, since when.
	draft strings.Builder
	since time.Time
	// sent is the part of the draft that has gone out as content.
	sent string
	// calling says that the draft is progress, and final that one was final.
	calling, final bool
}

func (n *narrator) add(u transcript.Update) {
	switch {
	case u.Delta != nil:
		n.addDelta(*u.Delta)
	case u.Final != "":
		n.final = true
	case u.Type == "request" && !n.final:
		if n.sent != "" { // It was progress after all, or it broke off.
			n.say("content", "\n\n")
		}
		*n = narrator{say: n.say}
	case u.Answer != "":
		rest, ok := strings.CutPrefix(u.Answer, n.sent)
		if !ok {
			rest = "\n\n" + u.Answer
		}
		n.say("content", rest)
	}
	for _, step := range u.Steps {
		if step.Kind == transcript.StepProgress && n.sent == "" || step.Kind == transcript.StepNote {
			n.say("reasoning_content", step.Text+"\n")
		} else if step.Call != nil {
			n.say("reasoning_content", step.Call.Tool+": "+step.Call.Subject+"\n")
		}
	}
}

func (n *narrator) addDelta(d transcript.Delta) {
	switch d.Kind {
	case journal.DeltaReasoning:
		n.say("reasoning_content", d.Text)
	case journal.DeltaCall:
		n.calling = true
	case journal.DeltaReset:
		n.draft.Reset()
	case journal.DeltaText:
		if n.draft.WriteString(d.Text); n.since.IsZero() {
			n.since = time.Now()
		}
		due := n.draft.Len() > holdBytes || time.Since(n.since) > holdTime
		if text := n.draft.String(); due && !n.calling && !n.final && len(text) > len(n.sent) {
			n.say("content", text[len(n.sent):])
			n.sent = text
		}
	}
}
