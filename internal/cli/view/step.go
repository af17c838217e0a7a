package view

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/transcript"
	"keel/internal/undo"
)

// How many lines are shown of what can be long.
const (
	reasoningLines = 6
	resultLines    = 4
	diffLines      = 16
)

// Turn renders a whole turn.
func (p Page) Turn(turn transcript.Turn) string {
	story := StoryOf(turn)
	return Spaced(p.Steps(story.Pending), p.Ending(turn))
}

// Steps renders steps one after another.
func (p Page) Steps(steps []transcript.Step) string {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = p.Step(step)
	}
	return Spaced(parts...)
}

// Step renders a step of a [Story].
func (p Page) Step(step transcript.Step) string {
	switch step.Kind {
	case StepInput, transcript.StepSteer:
		return p.Said(step.Text + strings.Repeat(" "+lang.T("[image]"), len(step.Images)))
	case StepSpeaker:
		return p.Fit(p.Paint(Dim, "◷ "+p.Line(step.Text)))
	case StepRelay:
		heading, text, _ := strings.Cut(step.Text, "\n")
		return p.Relay(heading, text)
	case StepPlain:
		return p.Text(step.Text)
	case transcript.StepReasoning:
		text := p.inset(2).Text(strings.ReplaceAll(strings.TrimSpace(step.Text), "\n\n", "\n"))
		return p.Paint(Dim, prefix("┆ ", p.inset(2).abridge(p.Paint(italic, text), reasoningLines)))
	case transcript.StepCall:
		return Stack(p.Call(p.mark(step.Call.Status), step.Call), p.Inner(step.Call.Inner...), p.Output(step.Call.Verdict), p.result(step.Call))
	case transcript.StepNote:
		return hang(p.Paint(warning, "! "), p.inset(2).Text(step.Text))
	}
	return p.Markdown(step.Text)
}

// Said renders what the user typed.
func (p Page) Said(text string) string {
	return hang(p.Paint(Accent, "❯ "), p.Paint(Bold, p.inset(2).Text(strings.TrimSpace(text))))
}

// Problem renders an error.
func (p Page) Problem(text string) string { return p.Paint(bad, hang("✗ ", p.inset(2).Text(text))) }

// Call renders the line that names a call, after a mark of one column.
func (p Page) Call(mark string, call *transcript.Call) string {
	return p.Fit(strings.TrimSpace(mark + " " + p.Paint(Bold, p.Line(call.Tool)) + " " + p.Line(call.Subject)))
}

func (p Page) mark(status transcript.CallStatus) string {
	switch status {
	case transcript.CallDone:
		return p.Paint(good, "✓")
	case transcript.CallFailed:
		return p.Paint(bad, "✗")
	case transcript.CallUnknown, transcript.CallWaiting:
		return p.Paint(warning, "?")
	}
	return p.Paint(Dim, "·")
}

// result shows what a person cannot guess: a read that worked speaks for itself,
// and a question has its verdict.
func (p Page) result(call *transcript.Call) string {
	if list := call.Accepted(); list != nil {
		return p.Checklist(list)
	}
	if len(call.Children) > 0 {
		return p.Children(call, nil)
	}
	if call.Status == transcript.CallDone {
		if old := call.Argument("old"); old != "" && len(call.Changes) > 0 {
			return prefix("  ", p.inset(2).diff(old, call.Argument("new")))
		}
		if call.Tool == "read" || call.Tool == "ask_user" {
			return ""
		}
	}
	return p.Output(call.Result)
}

// Inner renders the latest calls that a call has made, to go under its line.
func (p Page) Inner(calls ...transcript.Inner) string {
	var lines []string
	for _, inner := range calls[max(0, len(calls)-resultLines):] {
		lines = append(lines, prefix("  ", p.inset(2).Call(p.mark(inner.Status), &transcript.Call{Tool: inner.Tool, Subject: inner.Subject})))
	}
	return Stack(lines...)
}

// Checklist renders one, to go under the line of its call.
func (p Page) Checklist(list transcript.Checklist) string {
	lines := make([]string, len(list))
	for i, item := range list {
		mark, text := item.State.Mark(), p.inset(4).Text(p.Line(item.Text))
		switch item.State {
		case transcript.TodoDone:
			mark, text = p.Paint(good, mark), p.Paint(Dim, text)
		case transcript.TodoDoing:
			mark, text = p.Paint(Accent, mark), p.Paint(Bold, text)
		}
		lines[i] = prefix("  ", hang(mark+" ", text))
	}
	return Stack(lines...)
}

// Output renders the gist of what a call printed, to go under its line.
func (p Page) Output(text string) string {
	if !strings.Contains(text, "\n") { // Then its lines may end in CR alone.
		text = snip.Newlines(text)
	}
	lines := strings.Split(strings.TrimRight(text, " \r\n"), "\n")
	for i, line := range lines { // A progress bar draws each state over the last.
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	if text = Clean(strings.Join(lines, "\n")); text == "" {
		return ""
	}
	inner := p.inset(2)
	if len(lines) == 1 { // Most likely a sentence, whose end is its remedy.
		text = inner.wrap(text)
	}
	return p.Paint(Dim, prefix("  ", inner.Fit(inner.abridge(text, resultLines))))
}

// diffStyles are those of a diff's lines, by their first character.
var diffStyles = map[byte]Style{'-': bad, '+': good, ' ': Dim, '@': Dim}

func (p Page) diff(before, after string) string {
	whole := func(text string) string { return strings.TrimSuffix(Clean(text), "\n") + "\n" }
	_, hunks, _ := strings.Cut(udiff.Unified("", "", whole(before), whole(after)), "@@\n")
	var lines []string
	for line := range strings.Lines(hunks) {
		lines = append(lines, p.Paint(diffStyles[line[0]], p.Fit(strings.TrimSuffix(line, "\n"))))
	}
	return p.abridge(Stack(lines...), diffLines)
}

// Changed lists the files that a turn wrote.
func (p Page) Changed(turn transcript.Turn) string {
	if len(turn.Changes) == 0 {
		return ""
	}
	text := lang.T("Changed: %s", undo.Name(turn.Changed(), turn.MoreChanges))
	if len(turn.Undone) > 0 {
		text += "\n" + lang.T("Undone: %s", undo.Name(turn.Undone, 0))
	}
	return p.Paint(Dim, p.Text(text))
}

// Ending renders what there is to say after a turn's last step.
func (p Page) Ending(turn transcript.Turn) string {
	var how string
	switch {
	case turn.Error != "":
		how = p.Problem(turn.Error)
	case turn.Status == journal.Stopped:
		how = p.Paint(warning, lang.T("Stopped."))
	}
	return Stack(p.Changed(turn), p.Memory(turn), how)
}

// Memory renders how many memories a turn was given, and what is kept of it if that is not all.
func (p Page) Memory(turn transcript.Turn) string {
	var notes []string
	if turn.Recalled > 0 {
		notes = append(notes, lang.T("Memories given: %d (/memory used).", turn.Recalled))
	}
	if !turn.Retention.InMemory() {
		notes = append(notes, turn.Retention.Words())
	}
	if len(notes) == 0 {
		return ""
	}
	return p.Paint(Dim, p.Text(strings.Join(notes, " ")))
}
