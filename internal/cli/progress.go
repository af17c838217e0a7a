package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"keel/internal/cli/view"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/transcript"
)

// longPause is how long a wait for a retry must be to be worth a line.
const longPause = 3 * time.Second

// progress is a run as a log: all but its input, its reasoning and its answer.
type progress struct {
	page  view.Page
	story view.Story
	// retrying is set from a failed request to the next.
	retrying bool
	last     string
}

func (p *progress) tell(u transcript.Update) {
	p.story.Apply(u)
	if u.Verdict != "" {
		p.say(p.page.Output(u.Verdict))
	}
	if u.Inner != nil && u.Inner.Status != transcript.CallRunning {
		p.say(p.page.Inner(*u.Inner))
	}
	for _, news := range u.Children {
		if call := p.story.Call(news.Call); call != nil && news.Status != journal.Queued {
			p.say(p.page.Child(call.Children[news.Index], ""))
		}
	}
	for _, step := range p.story.Settled() {
		if step.Call != nil {
			step.Call.Verdict, step.Call.Inner = "", nil // They were told when they came.
		}
		p.say(p.page.Checklist(step.Call.Accepted()))
		if step.Kind == transcript.StepProgress || step.Kind == transcript.StepNote || step.Call != nil && step.Call.Status != transcript.CallDone && step.Call.Children == nil {
			p.say(p.page.Step(step))
		}
	}
	for _, step := range u.Steps { // Named at once, since a call may take minutes.
		if step.Call != nil {
			p.last = ""
			p.say(p.page.Call(p.page.Paint(view.Accent, "→"), step.Call))
		}
	}
	if u.Type == "request" && p.retrying {
		p.say(p.page.Paint(view.Dim, p.page.Text(lang.T("Trying again with %s…", u.Model))))
	}
	if time.Until(u.RetryAt) > longPause {
		p.say(p.page.Paint(view.Dim, lang.T("The model failed; waiting until %s.", u.RetryAt.Local().Format(time.TimeOnly))))
	}
	p.retrying = u.Type == "failure" || p.retrying && u.Type != "request"
}

// say prints a text, unless it has just been printed.
func (p *progress) say(text string) {
	if text != "" && text != p.last {
		fmt.Fprintln(os.Stderr, text)
		p.last = text
	}
}

// printAnswer gives a program the answer exactly, and a person its rendering.
func printAnswer(turn transcript.Turn) error {
	answer := turn.Answer
	if answer == "" {
		return nil
	}
	if isTerminal(os.Stdout) {
		answer = view.For(os.Stdout).Markdown(answer)
	}
	_, err := fmt.Println(answer)
	return err
}

func failureOf(turn transcript.Turn) error {
	switch turn.Status {
	case journal.Completed:
		return nil
	case journal.Stopped:
		return lang.Errorf("Stopped.")
	case journal.Waiting:
		return errReported
	}
	return errors.New(turn.Error)
}

func printResumeHint(command, session string) {
	fmt.Fprintln(os.Stderr, view.For(os.Stderr).Paint(view.Dim, lang.T("To go on: %s --session %s", command, session)))
}
