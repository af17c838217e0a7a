package plan

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"keel/internal/lang"
	"keel/internal/transcript"
)

// Terms are a version in Keel's own words. Nothing in them is shortened or
// invisible, so what a person reads is what they approve.
type Terms struct {
	Title   string        `json:"title"`
	Goal    string        `json:"goal"`
	Steps   []PlannedStep `json:"steps" nullable:"false"`
	Grants  []string      `json:"grants" nullable:"false"`
	Budget  string        `json:"budget"`
	Setting string        `json:"setting"`
}

func termsOf(v Edition) Terms {
	visible := transcript.Visible
	t := Terms{
		Title: visible(v.Title), Goal: visible(v.Goal), Grants: []string{}, Budget: v.Budget.String(),
		Setting: lang.T("The agent %s works in %s, in %s mode.", v.Setting.Agent, visible(v.Setting.Dir), v.Setting.Mode),
	}
	for _, s := range v.Steps {
		t.Steps = append(t.Steps, PlannedStep{visible(s.Title), visible(s.Instructions), visible(s.Check)})
	}
	for _, grant := range v.Grants {
		t.Grants = append(t.Grants, strings.ReplaceAll(visible(transcript.GrantInWords(grant)), "\n", `\n`))
	}
	return t
}

func (a Amounts) String() string {
	return lang.T("$%.2f, %s tokens, %.0f minutes", a.Dollars, humanize.Comma(int64(a.Tokens)), a.Minutes)
}

// margin marks quoted text, as in the card of an approval.
const margin = "│ "

// quoted marks every line of a model's or a command's text, so that none can pass for one of Keel's own.
func quoted(mark, text string) string {
	return mark + strings.ReplaceAll(transcript.Visible(strings.TrimSpace(text)), "\n", "\n"+mark)
}

// Describe returns the whole plan as plain text. It ends with how to answer, by
// commands that start in the given way, such as "/plans".
func (p Plan) Describe(command string) string {
	lines := []string{lang.T("Plan %s, version %d: %s", p.ID, p.Latest.Number, p.Terms.Title)}
	if p.Terms.Goal != "" {
		lines = append(lines, quoted(margin, p.Terms.Goal))
	}
	for i, s := range p.Terms.Steps {
		lines = append(lines, "", fmt.Sprintf("%d. %s", i+1, s.Title))
		switch {
		case i < p.Done:
			lines = append(lines, p.howDone(i+1))
		case s.Check == "":
			lines = append(lines, quoted(margin, s.Instructions), lang.T("It has no check, so you will be asked to accept it."))
		default:
			lines = append(lines, quoted(margin, s.Instructions), lang.T("It is done when this passes:"), quoted(margin, s.Check))
		}
	}
	lines = append(lines, "", p.Terms.Setting)
	for _, grant := range p.Terms.Grants {
		lines = append(lines, lang.T("Without asking, it may %s", grant))
	}
	if lines = append(lines, lang.T("Budget: %s", p.Terms.Budget)); p.Approved > 0 {
		lines = append(lines, lang.T("Spent: %s", p.Spent))
	}
	return strings.Join(append(lines, "", p.standing(command)), "\n")
}

func (p Plan) howDone(step int) string {
	for _, a := range p.Attempts {
		if a.Step == step && a.Ruling == Accepted {
			return lang.T("Done: you accepted it.")
		}
	}
	return lang.T("Done: its check passed.")
}

// Brief returns how the plan stands, in a line or two.
func (p Plan) Brief() string { return strings.TrimSpace(p.Summary + "\n" + p.Idle) }

// standing returns how the plan stands, what the user needs in order to judge that, and how to answer.
func (p Plan) standing(command string) string {
	lines := []string{p.Brief()}
	if n := len(p.Attempts); n > 0 && (p.Status == Completed || p.Status == NeedsUser && p.Need != NeedsBudget) {
		lines = append(lines, p.Attempts[n-1].evidence()...)
	}
	if p.Wait != nil {
		lines = append(lines, fmt.Sprintf("[%s] %s", p.Wait.Code, p.Card))
	}
	for _, action := range p.Actions {
		line := fmt.Sprintf("%s %s %s", command, action, p.ID)
		if action == Approve {
			line += fmt.Sprintf(" %d", p.Latest.Number)
		}
		if action != Edit {
			lines = append(lines, line+" — "+action.Help())
		}
	}
	return strings.Join(lines, "\n")
}

func (a StepAttempt) evidence() (lines []string) {
	if a.Answer != "" {
		lines = append(lines, lang.T("The agent said:"), quoted(margin, a.Answer))
	}
	if a.Error != "" {
		lines = append(lines, transcript.Visible(a.Error))
	}
	if a.Checked.Output != "" && a.State != Passed {
		lines = append(lines, lang.T("The check said:"), quoted(margin, a.Checked.Output))
	}
	return lines
}

// summary says in one line how a plan of this status stands.
func (r *record) summary(status Status) string {
	done, all := r.done(), len(r.latest.Steps)
	switch status {
	case Drafted:
		return lang.T("Version %d waits for your approval.", r.latest.Number)
	case Discarded:
		return lang.T("Discarded before it began.")
	case Cancelled:
		return lang.T("Cancelled, with %d of %d steps done.", done, all)
	case Completed:
		return lang.T("Finished, with %d of %d steps done.", done, all)
	}
	step := lang.T("Step %d of %d (%s)", done+1, all, transcript.Visible(r.step().Title))
	switch need := r.need(); {
	case status == Paused:
		return lang.T("%s is paused.", step)
	case status == Waiting:
		return lang.T("%s waits for your answer.", step)
	case status == Queued:
		return lang.T("%s is next, once there is a free place.", step)
	case r.current().State == Checking:
		return lang.T("%s is being checked.", step)
	case status == Running:
		return lang.T("%s is running.", step)
	case need == NeedsReview:
		return lang.T("%s has no check, and waits for you to accept it.", step)
	case need == NeedsCertainty:
		return lang.T("%s was cut off, and may have done part of its work. It has not been run again.", step)
	case need == NeedsBudget:
		return lang.T("%s cannot go on, because the budget is spent.", step)
	case r.current().State == Broken:
		return lang.T("%s could not be run.", step)
	}
	return lang.T("%s failed its check %d times.", step, r.failures())
}

func whyIdle(quiet bool) string {
	if quiet {
		return lang.T("KEEL_QUIET is set, so no plan runs.")
	}
	return lang.T("Plans run only while `keel serve` does.")
}

// Help says what an action does.
func (a Action) Help() string {
	return map[Action]string{
		Approve: lang.T("Run this version in the background"),
		Accept:  lang.T("Count the step as done, and go on"),
		Retry:   lang.T("Try the step again, with a note if you add one"),
		Raise:   lang.T("Allow as much again, and go on"),
		Pause:   lang.T("Stop the work until it is resumed"),
		Resume:  lang.T("Go on after a pause"),
		Discard: lang.T("Drop the draft"),
		Cancel:  lang.T("End the plan for good"),
	}[a]
}
