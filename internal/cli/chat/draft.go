package chat

import (
	"strings"

	"keel/internal/cli/view"
	"keel/internal/journal"
	"keel/internal/snip"
	"keel/internal/transcript"
)

// A draft is the step in progress, which the event that ends it supersedes.
type draft struct {
	reasoning, text string
	// calling names the tool whose call is being written.
	calling string
	// output is what each running call has printed.
	output map[int]string
	// doing is what each child is, by its call and its index.
	doing map[[2]int]string
	// printed is the start of a text too long for the screen, which is in the scrollback already.
	printed string
}

func (d *draft) apply(u transcript.Update) {
	switch {
	case u.Type == "request", u.Type == "reply", u.Type == "failure", u.Delta != nil && u.Delta.Kind == journal.DeltaReset:
		*d = draft{printed: d.printed}
	case u.Delta == nil:
	case u.Delta.Kind == journal.DeltaText:
		d.text += u.Delta.Text
	case u.Delta.Kind == journal.DeltaReasoning:
		d.reasoning += u.Delta.Text
	case u.Delta.Kind == journal.DeltaCall:
		d.calling = u.Delta.Text
	case u.Delta.Kind == journal.DeltaChild:
		if d.doing == nil {
			d.doing = map[[2]int]string{}
		}
		d.doing[[2]int{u.Delta.Call, u.Delta.Task}] = u.Delta.Text
	case u.Delta.Kind == journal.DeltaOutput:
		if d.output == nil {
			d.output = map[int]string{}
		}
		d.output[u.Delta.Call] = end(d.output[u.Delta.Call] + u.Delta.Text)
	}
}

// end returns enough of a growing text to draw its last lines from.
func end(text string) string {
	const enough = 4 << 10
	return snip.Tail(text, enough)
}

// unprinted returns the part of the draft that is not in the scrollback.
func (d *draft) unprinted() (reasoning transcript.Step, text string) {
	if d.printed == "" && strings.TrimSpace(d.reasoning) != "" {
		reasoning = transcript.Step{Kind: transcript.StepReasoning, Text: d.reasoning}
	}
	return reasoning, d.text[min(len(d.printed), len(d.text)):]
}

// skipPrinted takes what is in the scrollback out of the steps of the finished reply.
func (d *draft) skipPrinted(steps []transcript.Step) []transcript.Step {
	for i, step := range steps {
		switch {
		case d.printed == "":
		case step.Kind == transcript.StepReasoning:
			steps[i] = transcript.Step{}
		case step.Kind == transcript.StepProgress, step.Kind == view.StepAnswer:
			steps[i].Text, d.printed = strings.TrimPrefix(strings.TrimSpace(step.Text), strings.TrimSpace(d.printed)), ""
		}
	}
	return steps
}
